"""Whom a pronoun or "the company" stands for: the most salient candidate, if it is well ahead of the next."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from .vocabulary import FUNCTION_WORDS, PREPOSITIONS

REACH = 500
_CLAUSE_START = re.compile(
    r"(?:^|[.!?,;:\"”\n]|\b(?:that|when|while|after|because|but|as|if|said|say|says|before))\s*$"
)
_SPEAKS = re.compile(r"(?:,[^,.]{1,60},)? (?:also )?(?:said|says|told|added)\b")
_SPOKE = re.compile(r"(?:[,\"”] ?(?:said|says)|[Aa]ccording to) (?:[\w-]+ ){0,3}$")
_VERB = re.compile(r"(?:,[^.]{1,80}?,| \([^)]*\))? (?!and\b|or\b|of\b|in\b)[a-z]")
_BOUND = re.compile(r"(?:, \d\d?,)?(?: [a-z]+){1,3} ")
_NOUN_FOLLOWS = re.compile(rf" (?!(?:{'|'.join(sorted(FUNCTION_WORDS))})\b)\w")
_NAME_AHEAD = re.compile(r"[^,.]{0,80}, [A-Z]")
_OPENING_PHRASE = re.compile(
    r"[\"“]?(?:In|On|At|After|Before|During|Like|Following|Despite|For|With|When|While|As|Although)\b[^,]*$"
)

# What each cue adds to a candidate's score. Chosen on GAP's development split and WikiEvents dev.
_CUE_WEIGHTS = {
    "subject": 1.5,
    "opens_sentence": 0.5,
    "oblique": -1.0,
    "far": -2.0,  # for each sentence beyond the last
    "nearest": 0.5,
    "nearest_in_sentence": 0.5,
    "bound": 1.0,
    "speaks_again": 2.5,
    "source": -2.5,
}
_PER_REPEAT, _MARGIN, _LEAST = 0.5, 2.5, 1.0


class Candidate(NamedTuple):
    start: int  # with its title or article
    end: int
    referent: Hashable


def most_salient(
    text: str, sentence_starts: list[int], start: int, end: int, candidates: Iterable[Candidate]
) -> Hashable | None:
    """Of those that come before `text[start:end]`. Subjects of this and the last sentence weigh most."""
    breaks = [0, *sentence_starts[bisect_left(sentence_starts, start - REACH) : bisect_right(sentence_starts, start)]]
    cued = list(_cues(text, breaks, start, end, sorted(candidates, key=lambda one: one.end)))
    scores: dict[Hashable, list[float]] = {}
    for referent, cues in cued:
        scores.setdefault(referent, []).append(sum(_CUE_WEIGHTS[cue] for cue in cues))
    totals = {one: max(own) + _PER_REPEAT * min(len(own) - 1, 2) for one, own in scores.items()}
    best, *others = sorted(totals.values(), reverse=True) or [-math.inf]
    if best < _LEAST or (others and best - others[0] < _MARGIN):
        return None
    winner = max(totals, key=totals.__getitem__)
    # Someone else in this or the last sentence leaves it unclear, unless the grammar ties the pronoun to the winner.
    is_tied = any(one == winner and {"bound", "speaks_again"}.intersection(cues) for one, cues in cued[-1:])
    has_rival = any(one != winner and not {"far", "oblique", "source"}.intersection(cues) for one, cues in cued)
    return winner if is_tied or not has_rival else None


def _cues(
    text: str, breaks: list[int], start: int, end: int, candidates: list[Candidate]
) -> Iterator[tuple[Hashable, list[str]]]:
    pronoun, speaks = text[start:end], bool(_SPEAKS.match(text, end))
    is_object = pronoun == "him" or (pronoun == "her" and not _NOUN_FOLLOWS.match(text, end))
    if _OPENING_PHRASE.match(text, breaks[-1], start) and _NAME_AHEAD.match(text, end):
        return  # "After her arrest, Moss said" may look either way
    # In "Moss shot him", he is someone else.
    agents = {one.referent for one in candidates[-1:] if is_object and one.start >= breaks[-1]}
    for candidate in candidates:
        sentences = sum(candidate.end <= position for position in breaks)
        before = text[max(candidate.start - 40, 0) : candidate.start]
        is_possessor = text[candidate.end : candidate.end + 1] in ("'", "’")
        is_subject = not is_possessor and _CLAUSE_START.search(before) and _VERB.match(text, candidate.end)
        is_nearest = candidate is candidates[-1]
        if candidate.referent in agents:
            continue
        is_speaker = _SPEAKS.match(text, candidate.end) or _SPOKE.search(before)
        cues = {
            "subject": is_subject,
            "opens_sentence": is_subject and candidate.start in breaks,
            "oblique": not is_possessor and before.rstrip().rpartition(" ")[2] in PREPOSITIONS,
            "nearest": is_nearest,
            "nearest_in_sentence": is_nearest and not sentences,
            "bound": not sentences and _BOUND.fullmatch(text, candidate.end, start),  # "Moss said she", "Moss and her"
            # A source speaks again, but is seldom the one to whom things happen.
            "speaks_again": is_speaker and speaks,
            "source": is_speaker and sentences and not speaks,
        }
        yield candidate.referent, [cue for cue, holds in cues.items() if holds] + ["far"] * max(sentences - 1, 0)
