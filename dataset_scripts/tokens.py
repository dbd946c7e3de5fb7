"""Running text and character offsets for corpora that come as tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from modeling_clio.errors import ClioError
from modeling_clio.formats.validation import quote
from modeling_clio.model.documents_clio import Span, span_of
from modeling_clio.model.words_clio import follows_space

_OPENING_QUOTES = frozenset(["“", "‘", "``", "«"])
_CLOSING_QUOTES = frozenset(["”", "’", "''", "’’", "’”", "»"])
_AFTER_APOSTROPHE = frozenset(["s", "t", "re", "ve", "ll", "d", "m"])
_BEFORE_APOSTROPHE = frozenset(["O", "D", "L", "o", "d", "l"])
_SUFFIXES = frozenset(["n't", "n’t", "...", "]["])
_CLAUSE_ENDS = frozenset(".,;!?)")


@dataclass(frozen=True)
class TokenizedText:
    text: str
    offsets: list[tuple[int, int]]

    def span(self, start: int, end: int, owner: str) -> Span:
        """The span of tokens `start` up to, and not including, `end`."""
        if not 0 <= start < end <= len(self.offsets):
            raise ClioError(f"{owner} covers tokens {start}:{end}, but the document has {len(self.offsets)} tokens")
        return span_of(self.text, self.offsets[start][0], self.offsets[end - 1][1])

    def tokens_of(self, span: Span) -> tuple[int, int]:
        """The first and the last of the tokens that a span touches."""
        first = min(bisect_right(self.offsets, span["start"], key=itemgetter(1)), len(self.offsets) - 1)
        return first, max(first, bisect_left(self.offsets, span["end"], key=itemgetter(0)) - 1)


def check_tokens(tokens: Any) -> list[str]:
    if not isinstance(tokens, list) or not all(isinstance(token, str) for token in tokens):
        raise ClioError(f"tokens must be a list of strings, not {quote(tokens)}")
    return tokens


def align_tokens(text: str, tokens: Sequence[str]) -> TokenizedText:
    """Locate tokens that occur in `text` in this order."""
    offsets, end = [], 0
    for token in tokens:
        start = text.find(token, end)
        if start < 0:
            raise ClioError(f"the token {quote(token)} is not in its sentence {quote(text)}")
        end = start + len(token)
        offsets.append((start, end))
    return TokenizedText(text, offsets)


def join_tokens(tokens: Sequence[str]) -> TokenizedText:
    """Space the tokens as a writer would have: `He said , " it ' s over . "` becomes `He said, "it's over."`."""
    pieces, offsets, end = [], [], 0
    joined = _joined_by_quotes(tokens)
    for index, token in enumerate(tokens):
        tight = index in joined or token.lower() in _SUFFIXES or not follows_space(tokens, index)
        gap = "" if tight or index == 0 else " "
        pieces.append(gap + token)
        offsets.append((end + len(gap), end + len(gap) + len(token)))
        end = offsets[-1][1]
    return TokenizedText("".join(pieces), offsets)


def join_sentences(sentences: Sequence[TokenizedText]) -> TokenizedText:
    offsets, shift = [], 0
    for sentence in sentences:
        offsets += [(start + shift, end + shift) for start, end in sentence.offsets]
        shift += len(sentence.text) + 1
    return TokenizedText(" ".join(sentence.text for sentence in sentences), offsets)


def _joined_by_quotes(tokens: Sequence[str]) -> set[int]:
    """The tokens that a quote or an apostrophe joins to the token before."""
    joined: set[int] = set()
    open_quotes: set[str] = set()
    for index, token in enumerate(tokens):
        previous = tokens[index - 1] if index else ""
        following = tokens[index + 1] if index + 1 < len(tokens) else ""
        if token in ("'", "’") and (following.lower() in _AFTER_APOSTROPHE or previous in _BEFORE_APOSTROPHE):
            joined |= {index, index + 1}
        elif token in _OPENING_QUOTES:
            joined.add(index + 1)
        elif token in _CLOSING_QUOTES:
            joined.add(index)
        elif token in ('"', "'"):
            # Clear neighbours outrank pairing, so that one unpaired quote does not turn all later ones around.
            is_possessive = token == "'" and previous.endswith("s")
            closes = token in open_quotes or is_possessive or following in _CLAUSE_ENDS or not following
            if closes and previous not in (":", "("):
                open_quotes.discard(token)
                joined.add(index)
            else:
                open_quotes.add(token)
                joined.add(index + 1)
    return joined
