"""How long and how deep a user's input may be."""

from typing import Any

from ..model.documents_clio import MAX_DOCUMENT_CHARACTERS

# JSON may spend 12 characters on one emoji. A longer line or cell is refused without being read into memory.
MAX_LINE_CHARACTERS = 13 * MAX_DOCUMENT_CHARACTERS
TOO_LONG = f"the document is longer than the limit of {MAX_DOCUMENT_CHARACTERS:,} characters"
# Python's own limit depends on the depth of the stack, so a value that could be read might not be written.
MAX_NESTING = 100
TOO_DEEP = f"lists and objects nest deeper than the limit of {MAX_NESTING} levels"
MAX_SCHEMA_VALUES = 200_000
MAX_PAGE_TAGS = 100_000
# Both are held in memory, where Word's XML takes many times its size.
MAX_WORD_BYTES = 50_000_000
MAX_WORKBOOK_BYTES = 1_000_000_000
# A sheet is held as one rectangle, at 32 bytes a cell.
MAX_EMPTY_CELLS = 5_000_000
MAX_PDF_STREAM_BYTES = 25_000_000


def unpacked_limit(packed_bytes: int) -> int:
    """Real text shrinks tenfold at most. A small file that unpacks to gigabytes would hold a run for hours."""
    return max(70_000_000, 200 * packed_bytes)


def nests_too_deeply(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        containers = {id(item): item for item in level if isinstance(item, list | dict)}.values()
        if not containers:
            return False
        level = [inner for item in containers for inner in (item.values() if isinstance(item, dict) else item)]
    return True
