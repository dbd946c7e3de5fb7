"""A corpus over the processes of `accelerate launch`.

The first process alone reads, writes and resumes. It deals one chunk to each process and collects the events, so the
order is the input's, the number of processes may change between runs, and machines need no shared disk.
"""

from collections.abc import Callable
from datetime import timedelta
from functools import cache
from typing import Any, Self

import torch
import torch.distributed
from accelerate import PartialState

from ..model.documents_clio import Document
from .extraction import Extractor, Outcome, extract_chunk

# The others wait while the first process surveys the input, or while any one has a huge document.
_LONGEST_WAIT = timedelta(days=1)


class LaunchedProcesses:
    """`load` takes this process's device. It is called at the first chunk, so that bad input fails sooner."""

    def __init__(self, load: Callable[[str], Extractor]) -> None:
        # Only Python objects travel, so the CPU's transport serves processes with GPUs too.
        self._state = PartialState(cpu=True, timeout=_LONGEST_WAIT)
        # The default group's threads outlive it, and abort the process if they free a message while Python exits.
        self._group = torch.distributed.new_group(timeout=_LONGEST_WAIT)
        self.count: int = self._state.num_processes
        self.leads: bool = self._state.is_main_process
        gpus = torch.cuda.device_count()
        device = f"cuda:{self._state.local_process_index % gpus}" if gpus else "cpu"
        self.extractor = cache(lambda: load(device))
        self._exchanging = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        # After a failure in the middle of an exchange, the launcher ends the others.
        if self._exchanging:
            return
        if self.leads:
            self._deal([None] * self.count)
        torch.distributed.barrier(self._group)
        self._state.destroy_process_group()
        del self._group  # This waits for its threads.

    def extract(self, chunks: list[list[Document]]) -> list[list[Outcome]]:
        """In the first process: the outcomes of up to `count` chunks."""
        self._exchanging = True
        outcomes: list[Any] = [None] * self.count
        own = self._deal([*chunks, *[[]] * (self.count - len(chunks))])
        torch.distributed.gather_object(extract_chunk(self.extractor(), own), outcomes, group=self._group)
        self._exchanging = False
        return outcomes[: len(chunks)]

    def serve(self) -> None:
        """In every other process: extract what the first one deals, until it has no more."""
        self._exchanging = True
        while (chunk := self._deal(None)) is not None:
            torch.distributed.gather_object(extract_chunk(self.extractor(), chunk) if chunk else [], group=self._group)
        self._exchanging = False

    def _deal(self, chunks: list[Any] | None) -> Any:
        received = [None]
        torch.distributed.scatter_object_list(received, chunks, group=self._group)
        return received[0]
