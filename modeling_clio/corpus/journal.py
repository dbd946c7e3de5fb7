"""The unfinished output of a run, in the folder `OUTPUT.partial`, from which the same run goes on after a kill.

Results are appended and synced, and only then counted in a state file that is replaced atomically. Whatever lies
beyond the counted bytes is cut off on resuming, so no document is lost or doubled.
"""

import json
import logging
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import ClioError
from ..formats.files import atomic_output
from ..model.documents_clio import Document

logger = logging.getLogger(__name__)

# What must be the same for two runs to be one, by the names that a refusal shows.
Identity = Mapping[str, str | float | None]
Use = Callable[[Iterator[Document]], object]


@dataclass
class Tally:
    documents: int = 0
    events: int = 0
    skipped: int = 0

    @property
    def entries(self) -> int:
        return self.documents + self.skipped


def skipped_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.skipped.jsonl")


def partial_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.partial")


class Journal:
    def __init__(self, output: Path) -> None:
        self._output, self._folder = output, partial_path(output)
        self._state, self._results, self._skipped = (
            self._folder / name for name in ("state.json", "results", "skipped")
        )
        self._identity: Identity = {}

    @property
    def has_work(self) -> bool:
        return self._state.exists() and self._results.exists()

    def begin(self, identity: Identity, header: str) -> Tally:
        """Returns what an earlier run with the same identity has done, which is nothing if there was none."""
        self._identity = identity
        if self.has_work:
            return self._resume()
        self.discard()
        _append(self._results, header)
        _append(self._skipped, "")
        return Tally()

    def check(self, identity: Identity) -> None:
        """Refuses if unfinished work differs in any of these parts of its identity."""
        if not self.has_work:
            return
        earlier = self._read_state()[0]
        if changed := [name for name, value in identity.items() if earlier.get(name) != value]:
            raise self._refusal(f"{' and '.join(changed)} changed since it began")

    def commit(self, results: str, skipped: str, tally: Tally) -> None:
        sizes = [_append(self._results, results), _append(self._skipped, skipped)]
        with atomic_output(self._state) as file:
            json.dump({"identity": self._identity, "tally": asdict(tally), "sizes": sizes}, file)

    def finish(self, use: Use | None = None) -> None:
        """Puts the output in place, or lets `use` make it. The list of skipped documents never outlives its output."""
        if use:
            with self._results.open("rb") as lines:
                use(map(json.loads, lines))
        if self._skipped.stat().st_size:
            with self._skipped.open(encoding="utf-8") as source, atomic_output(skipped_path(self._output)) as copy:
                shutil.copyfileobj(source, copy)
        if not use:
            if self._output.exists():
                shutil.copymode(self._output, self._results)
            self._results.replace(self._output)
        if not self._skipped.stat().st_size:
            skipped_path(self._output).unlink(missing_ok=True)
        self.discard()

    def discard(self) -> None:
        # The pattern is for a state file that a kill left half written.
        for path in (self._state, self._results, self._skipped, *self._folder.glob(".state.json.*")):
            path.unlink(missing_ok=True)

    def _resume(self) -> Tally:
        self.check(self._identity)
        _, tally, sizes = self._read_state()
        for path, size in zip((self._results, self._skipped), sizes, strict=True):
            if not path.exists() or path.stat().st_size < size:
                raise self._refusal(f"its file {path.name} is damaged")
            os.truncate(path, size)
        logger.info("Resuming after %s documents", f"{tally.entries:,}")
        return tally

    def _read_state(self) -> tuple[Identity, Tally, tuple[int, int]]:
        try:
            state = json.loads(self._state.read_bytes())
            results_size, skipped_size = state["sizes"]
            return dict(state["identity"]), Tally(**state["tally"]), (results_size, skipped_size)
        except (ValueError, KeyError, TypeError):
            raise self._refusal(f"its file {self._state.name} is damaged") from None

    def _refusal(self, reason: str) -> ClioError:
        return ClioError(f"cannot resume the unfinished run in {self._folder}: {reason}; --restart starts afresh")


@contextmanager
def open_journal(output: Path) -> Iterator[Journal]:
    """Holds the run's folder against a second run. The folder stays behind only if there is work to resume."""
    folder = partial_path(output)
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise ClioError(f"another run is writing {output}") from None
    journal = Journal(output)
    try:
        yield journal
    finally:
        if not journal.has_work:
            journal.discard()
        lock.release()
        if not journal.has_work:
            with suppress(OSError):  # The folder may hold something of the user's.
                (folder / "lock").unlink(missing_ok=True)
                folder.rmdir()


def _append(path: Path, text: str) -> int:
    """Returns the size of the file, once the text is on the disk."""
    with path.open("ab") as file:
        if text:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        return file.tell()
