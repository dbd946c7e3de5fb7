"""Tokenised sentences as natural text, and a corpus's labels as the spans that a user would expect."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast

from modeling_clio.model.documents_clio import Document, Event, Span, Time, span_of

Tokens = range  # a stretch of a passage's tokens

MAX_DESCRIPTION_WORDS = 20
MAX_TIME_TOKENS = 9


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES |= {"``": '"', "''": '"', "`": "'"}
_CLOSES = re.compile(r"[.,;:!?%)\]}”’]+|n['’]t|['’](s|re|ve|ll|d|m)", re.IGNORECASE)
_OPENS = re.compile(r"[(\[{“‘£€#]|[A-Z]{0,2}\$")
_EDGE_MARKS = word_set(", ; : . ! ? - -- – — ...")
_PAIRS = {'"': '"', "'": "'", "(": ")", "[": "]", "“": "”"}

PREPOSITIONS = word_set(
    "aboard about above across after against along alongside amid among amongst around as at atop because before "
    "behind below beneath beside between beyond by despite during for from in inside into near of off on onto out "
    "outside over past since through throughout till to toward towards under underneath until up upon via with within "
    "without regarding concerning"
)
_LONG_PREPOSITIONS = re.compile(
    r"(in order|so as|due|owing|thanks|according|prior|next|close|back|down) to |(away|back) (from|into|in) "
    r"|(as a result|on behalf|in front|on top|by means|on account|instead|ahead) of |(so|in order) that "
    r"|(along|together) with |in (exchange|return) for |down (?=the |a )"
)
_NUMBER = r"([$£€]|\d|(an? )?(one|two|three|four|five|six|seven|eight|nine|ten|twenty|half|dozen|hundred|thousand)\b)"
# These belong to the amount: "about 1,200 jobs", "at least three".
_AMOUNT = re.compile(rf"(about|around|over|under|up to|between) {_NUMBER}|at (least|most) |as (many|much|few) as ")
_SUBJECTS = word_set("i you he she it we they there this")
_RELATIVES = word_set("who whom whose which where when")

_DATES = re.compile(
    r"\b(1\d{3}s?|20\d\ds?|\d+(st|nd|rd|th)|\d+[/:]\d+|[ap]\.m|(mon|tues|wednes|thurs|fri|satur|sun|to|yester)day"
    r"|tomorrow|tonight|january|february|march|april|may|june|july|august|september|october|november|december"
    r"|jan|feb|aug|sept?|oct|nov|dec|christmas|easter|ago|noon|midnight|dawn|overnight|b\.c|a\.d"
    r"|morning|afternoon|evening|night|weekend|spring|summer|autumn|winter|century"
    r"|(last|next|this|that|same|following|previous|past|coming) (\w+ )?(day|week|month|quarter|year|decade|fall)s?"
    r"|(hour|day|week|month|year)s? (later|earlier))\b"
)
_NOT_DATES = re.compile(r"(for|when|whenever|while|as|once|if)\b|.*\b(every|each)\b")
_TIME_PREPOSITIONS = word_set("on in at during of")


class Passage:
    """Tokens joined as people write them, so that a model trained on them reads its users' text as well.

    These are treebank tokens (`-LRB-`, `can not`, `US$`). `join_tokens` is for text that was split at every mark.
    """

    def __init__(self, tokens: Sequence[str], *, line_starts: Iterable[int] = ()) -> None:
        self.words = [_ESCAPES.get(token, token) for token in tokens]
        self.text, self._starts = "", list[int]()
        new_lines, after_opening, in_quotes = set(line_starts), True, False
        for index, (token, word) in enumerate(zip(tokens, self.words, strict=True)):
            opens, closes = bool(_OPENS.fullmatch(word)), bool(_CLOSES.fullmatch(word))
            if word == '"':
                opens = in_quotes = token == "``" or (token == '"' and not in_quotes and index + 1 < len(tokens))
                closes = not opens
            elif word == "'":
                opens = token == "`" or index == 0
                closes = not opens
            elif word in ("-", "/") and 0 < index < len(tokens) - 1:
                opens = closes = tokens[index - 1][-1].isalnum() and tokens[index + 1][0].isalnum()
            elif word == "not" and index and tokens[index - 1] == "can":
                closes = True
            self.text += "\n" if index in new_lines else "" if after_opening or closes else " "
            self._starts.append(len(self.text))
            self.text += word
            after_opening = opens

    def span(self, tokens: Tokens) -> Span:
        return span_of(self.text, self._starts[tokens[0]], self._starts[tokens[-1]] + len(self.words[tokens[-1]]))

    def event(
        self, name: str, trigger: Tokens, fillers: Iterable[tuple[str, Tokens]] = (), times: Iterable[Tokens] = ()
    ) -> Event:
        """A filler is left out if it holds the trigger or only points at another, and a time if it dates nothing."""
        phrases = {(role, self._phrase(tokens, trigger)) for role, tokens in fillers if not overlap(tokens, trigger)}
        in_order = sorted((phrase.start, phrase.stop, role) for role, phrase in phrases if phrase)
        arguments = [{"role": role, **self.span(range(start, stop))} for start, stop, role in in_order]
        event = cast(Event, {"type": name, "trigger": self.span(trigger), "arguments": arguments})
        if dates := [date for tokens in times if not overlap(tokens, trigger) and (date := self._date(tokens))]:
            event["time"] = cast(Time, self.span(dates[0]))
        return event

    def document(self, name: str, events: Iterable[Event], **fields: Any) -> Document:
        in_order = sorted(events, key=lambda event: event["trigger"]["start"] if event["trigger"] else 0)
        return cast(Document, {"id": name, "text": self.text, "events": in_order, **fields})

    def _lower(self, tokens: Tokens) -> str:
        return " ".join(self.words[tokens.start : tokens.stop]).lower()

    def _phrase(self, tokens: Tokens, trigger: Tokens) -> Tokens:
        while (tokens := self._without_marks(tokens)) and (lead := self._lead(tokens)):
            tokens = tokens[lead:]
        words = self._lower(tokens)
        return tokens[:0] if words in _RELATIVES or (words == "that" and tokens.start < trigger.start) else tokens

    def _lead(self, tokens: Tokens) -> int:
        """How many tokens only tie the phrase to its sentence."""
        text = self._lower(tokens)
        first, *rest = text.split(" ")
        if _AMOUNT.match(text):
            return 0
        if long := _LONG_PREPOSITIONS.match(text):
            return len(long[0].split())
        if first == "that":  # "that house" is a whole phrase, and "that it fell" is not
            return int(len(rest) > 2 or (bool(rest) and rest[0] in _SUBJECTS))
        return int(first in PREPOSITIONS)

    def _without_marks(self, tokens: Tokens) -> Tokens:
        while tokens:
            words = self.words[tokens.start : tokens.stop]
            first, last = words[0], words[-1]
            if first in _EDGE_MARKS or (first in _PAIRS and _PAIRS[first] not in words[1:-1]):
                tokens = tokens[1:]
            elif last in _EDGE_MARKS or last in ("'s", "’s") or _closes_nothing(words):
                tokens = tokens[:-1]
            else:
                break
        return tokens

    def _date(self, tokens: Tokens) -> Tokens:
        tokens = self._without_marks(tokens)
        text = self._lower(tokens)
        if len(tokens) > MAX_TIME_TOKENS or _NOT_DATES.match(text) or not _DATES.search(text):
            return tokens[:0]
        return tokens[1:] if text.split()[0] in _TIME_PREPOSITIONS else tokens


def _closes_nothing(words: Sequence[str]) -> bool:
    return any(words[-1] == closing and opening not in words[:-1] for opening, closing in _PAIRS.items())


def overlap(one: Tokens, other: Tokens) -> bool:
    return one.start < other.stop and other.start < one.stop


def described(description: str, examples: Iterable[str], roles: Mapping[str, str]) -> dict[str, Any]:
    """One type of a document's `schema`."""
    return {"description": description, "examples": list(dict.fromkeys(examples)), "roles": dict(roles)}


def shortened(text: str, limit: int = MAX_DESCRIPTION_WORDS) -> str:
    """At most `limit` words, ending where a clause does if there is such a place."""
    words = text.split()
    if len(words) > limit:
        joins = word_set("and or but which who that where when while so such by with in as for")
        commas = [end for end in range(limit // 2, limit + 1) if words[end - 1][-1] in ",;:"]
        clauses = [end for end in range(limit // 2, limit + 1) if words[end] in joins]
        words = words[: max(commas or clauses or [limit])]
        while len(words) > 1 and words[-1] in joins | PREPOSITIONS | word_set("a an the is are be it can whether"):
            words.pop()
    return " ".join(words).rstrip(",;:. ")
