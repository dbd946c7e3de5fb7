"""The events of texts that were just read. Wire stories and notices come many times, and are read once."""

import json
import zlib
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from typing import Any

from .documents_clio import Event

Documents = Sequence[Mapping[str, Any]]

# The events of some 20,000 articles. Those that were met longest ago give way.
_MOST_BYTES = 32_000_000
_BYTES_PER_ENTRY = 200


class Repeats:
    """Serves one model with one set of parameters."""

    def __init__(self) -> None:
        self.known: OrderedDict[bytes, bytes] = OrderedDict()
        self.size = 0

    def events(self, documents: Documents, read: Callable[[Documents], list[list[Event]]]) -> list[list[Event]]:
        """What `read` gives for each document. It is asked only for texts that are new, and each result is a copy."""
        if any("entities" in one or "concepts" in one for one in documents):  # These bear on the events too.
            return read(documents)
        keys = [sha256(one["text"].encode(errors="surrogatepass")).digest() for one in documents]
        if new := {key: one for key, one in zip(keys, documents, strict=True) if key not in self.known}:
            for key, events in zip(new, read(list(new.values())), strict=True):
                self.known[key] = zlib.compress(json.dumps(events).encode(), 1)
                self.size += len(self.known[key]) + _BYTES_PER_ENTRY
        for key in keys:
            self.known.move_to_end(key)
        found = [json.loads(zlib.decompress(self.known[key])) for key in keys]
        while self.size > _MOST_BYTES:
            self.size -= len(self.known.popitem(last=False)[1]) + _BYTES_PER_ENTRY
        return found
