"""Mends the spelling of words, with a tokenizer's vocabulary for a dictionary."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from .cleaning_clio import LINE_BREAK, Edit
from .words_clio import plain_spelling

Pieces = tuple[int, ...]

_BROKEN_WORD = re.compile(rf"(?<=[^\W\d_])(?P<hyphen>[-‐\u00ad])[ \t]*{LINE_BREAK}[ \t\f]*(?=(?P<tail>[^\W\d_]+))")
_HEAD = re.compile(r"[^\W\d_]+\Z")
_COMPOUND = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_SUFFIX = re.compile(r"(?:e[dnrs]|ers|ings?|ly|al|ic|ism|ists?|ions?|ments?|ness|less|ful|able|ance|ate[ds]?|ant|ent)")
_INFLECTED = re.compile(r"(?:ed|ing|ly|ions?|ers|ists?|ments?|ives?|ous|ness|ble|ies|ate|ize|[^aeiousn]s)\Z")
_COMPOUND_HEADS = frozenset(["well", "self", "half", "anti", "non"])
_COMPOUND_TAIL = re.compile("in|on|up|by|to|of|be|led|run|held|born|made|era|wide|like|size|area|long|old")


class Vocabulary:
    """A word in few wordpieces is a common one, and of two wordpieces the one with the lower id is the commoner."""

    def __init__(self, tokenize: Callable[[list[str]], list[Pieces]]) -> None:
        self._tokenize = tokenize

    def _pieces(self, *words: str) -> list[Pieces]:
        return self._tokenize([f" {word}" for word in words])

    def broken_words(self, text: str) -> Iterator[Edit]:
        """Closes `at-⏎tacked` to `attacked`, and `well-⏎known` to `well-known`."""
        matches = list(_BROKEN_WORD.finditer(text))
        written = set(_COMPOUND.findall(text.lower())) if matches else set()
        for match in matches:
            before = _HEAD.search(text, max(match.start() - 40, 0), match.start())
            head, tail = plain_spelling(before[0] if before else ""), plain_spelling(match["tail"][:40])
            if match["hyphen"] == "\u00ad" or self._is_one_word(head, tail, written):
                yield *match.span(), ""
            elif tail not in ("and", "or"):  # pre- and post-war
                yield match.end("hyphen"), match.end(), ""

    def _is_one_word(self, head: str, tail: str, written: set[str]) -> bool:
        if (head + tail).isupper():
            head, tail = head.lower(), tail.lower()
        if tail[0].isupper() or f"{head}-{tail}".lower() in written:
            return False
        if (head + tail).lower() in written:
            return True
        whole, first, second = self._pieces(head + tail, head, tail)
        if len(whole) == 1 or _SUFFIX.fullmatch(tail):
            return True
        if head.lower() in _COMPOUND_HEADS or head.isupper():
            return False
        if not _COMPOUND_TAIL.fullmatch(tail) and len(tail) <= (4 if head.istitle() else 2):
            return True
        # A compound ends in a word, and the tokenizer would part it at the hyphen or lose by joining it.
        parts_there = whole[: len(first)] == first and len(whole) >= len(first) + len(second)
        return not ((parts_there and len(second) == 1) or len(whole) > len(first) + len(second))

    def in_ordinary_case(self, sentence: Sequence[str]) -> list[str]:
        """The words of a sentence, with each run of capitals in its likeliest case. `US FBI agents` has no such run."""
        words: list[str] = []
        for in_capitals, group in groupby(sentence, key=lambda word: word == word.upper()):
            run = list(group)
            cased = sum(word.isupper() and len(word) > 1 for word in run) if in_capitals else 0
            is_whole = len(run) == len(sentence)
            if cased >= (1 if is_whole else 3):
                restored = [self._likeliest(run, index) for index in range(len(run))]
                ordinary = sum(word.islower() and len(word) > 1 for word in restored)
                if is_whole or (ordinary >= max(2, cased / 3) and 2 * run.count(",") < cased):
                    first = next(index for index, word in enumerate(run) if word.isupper())
                    if not any(word[:1].isalpha() for word in words) and restored[first].islower():
                        restored[first] = restored[first].capitalize()
                    run = restored
            words += run
        return words

    def _likeliest(self, run: Sequence[str], index: int) -> str:
        word = run[index]
        if not word.isupper():
            return word
        if not word[0].isalpha():  # 'S, 21ST
            return word.lower()
        if len(word) == 1:
            return "a" if word == "A" and "." not in run[index + 1 : index + 2] else word
        spellings = [word.lower(), word.capitalize(), word]
        lower, title, _ = pieces = self._pieces(*spellings)
        if known := [(own, spelling) for own, spelling in zip(pieces, spellings, strict=True) if len(own) == 1]:
            return min(known, key=lambda option: option[0])[1]
        # A rare word is most often a name.
        is_common = len(lower) < len(title) or (len(lower) == len(title) and _INFLECTED.search(spellings[0]))
        return spellings[0 if is_common else 1]
