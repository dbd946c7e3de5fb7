"""What one document says of one event: the reader's stored row, a person's corrections, or its mentions' votes."""

from collections import defaultdict
from datetime import date
from functools import cached_property

from ..model.documents_clio import Answer, Argument, Cell, Event, Row, digest_of
from ..values.completion import answer_of_kind
from .cells import Ranked, from_arguments, says_the_same
from .fillers import Filler, filler_of
from .mentions import Mention


class Account:
    """With no `row`, the cells come from the mentions' arguments."""

    def __init__(self, mentions: list[Mention], row: Row | None = None) -> None:
        self.mentions, self.row, self.source = mentions, row, mentions[0].source
        self.stands_alone = bool(row and row.get("per") == "document")
        self.is_read = any(one.read_record for one in mentions)
        is_unopposed = self.stands_alone and any(one.status in ("happened", None) for one in mentions)
        # The schema says that the document tells of one, which a single passing "might" can doubt but not settle.
        is_passing = self.stands_alone and len(mentions) == 1 and mentions[0].sentence > 1
        self.status = "happened" if is_unopposed else status_of(mentions)
        if is_passing and self.status == "possible":
            self.status = None
        self._voters = [one for one in mentions if not row or not one.is_as_read]

    @cached_property
    def cells(self) -> dict[str, Ranked]:
        arguments: dict[str, list[list[Filler]]] = defaultdict(list)
        for mention in self._voters:
            for role in dict.fromkeys(filler.role for filler in mention.fillers):
                arguments[role].append([filler for filler in mention.fillers if filler.role == role])
        stored = self.row["cells"] if self.row else []
        cells = {cell["role"]: self._corrected(cell, arguments.pop(cell["role"], [])) for cell in stored}
        return cells | {role: from_arguments(own, self.source.text) for role, own in arguments.items()}

    @property
    def fillers(self) -> list[Filler]:
        """Those by which it is compared."""
        if self.row:
            return [filler for cell in self.cells.values() for filler in cell.values]
        return [filler for mention in self.mentions for filler in mention.fillers]

    @cached_property
    def times(self) -> list[tuple[str, str | None]]:
        """The words that date the event itself, and their values."""
        timed = [one for one in self._voters if "time" in one.event]
        if not timed and self.row and (time := self.row.get("time")):
            return [(time["text"], time.get("value"))]
        return [(one.event["time"]["text"], one.value) for one in timed if self.row or not one.is_dated_by_speech]

    @property
    def days_spoken(self) -> list[str]:
        """Those on which someone told of it."""
        return [one.value for one in self._voters if one.value and one.is_dated_by_speech]

    @property
    def score(self) -> float | None:
        if self.row:
            return self.row["score"]
        return max((one.event["score"] for one in self.mentions if "score" in one.event), default=None)

    def _corrected(self, cell: Cell, arguments: list[list[Filler]]) -> Ranked:
        kept = [one for one in cell["values"] if not any(_was_deleted(cell, one, own.event) for own in self._voters)]
        values, alternatives = self._fillers(cell, kept), self._fillers(cell, cell["alternatives"])
        if not arguments:
            return Ranked(values, alternatives)
        # A person's word is sure, whatever score the model had left on the argument.
        given = from_arguments([[one._replace(score=1.0) for one in own] for own in arguments], self.source.text)
        answers: list[Answer] = [
            {"text": one.text, "start": one.start, "end": one.end, "score": 1.0}
            | ({} if one.number is None else {"number": one.number})  # type: ignore[misc]
            for one in given.values
        ]
        chosen = self._fillers(cell, answers)
        others = [*values, *given.alternatives, *alternatives]
        return Ranked(chosen, [one for one in others if not any(says_the_same(one, own) for own in chosen)])

    def _fillers(self, cell: Cell, answers: list[Answer]) -> list[Filler]:
        source, fillers = self.source, []
        for given in answers:
            if answer := answer_of_kind(source.text, self.mentions[0].event, source.written, given, cell["kind"]):
                filler = filler_of(source, {**answer, "role": cell["role"]})  # type: ignore[typeddict-item]
                filler = filler._replace(number=answer.get("number"), date=answer.get("value"))
                support = sum(any(says_the_same(filler, own) for own in one.fillers) for one in self.mentions)
                if "choice" in answer:
                    filler = filler._replace(text=answer["choice"], evidence=filler.text, names=())
                fillers.append(filler._replace(mentions=max(support, 1)))
        return fillers


def _was_deleted(cell: Cell, answer: Answer, event: Event) -> bool:
    """Whether the mention would be as the reader met it, were the answer among its arguments."""
    gone: Argument = {"role": cell["role"], "text": "", "start": answer["start"], "end": answer["end"]}
    own = event["arguments"]
    return "read_as" in event and any(
        digest_of({**event, "arguments": [*own[:at], gone, *own[at:]]}) == event["read_as"]
        for at in range(len(own) + 1)
    )


def read_account(mentions: list[Mention]) -> Account:
    """Of one of the reader's records. A mention that was given another type keeps a row that does not fit its roles."""
    for mention in mentions:
        if row := mention.event.get("row"):
            roles = {cell["role"] for cell in row["cells"]}
            if mention.is_as_read or all(one.role in roles for one in mention.fillers):
                return Account(mentions, row)
    return Account(mentions)


def status_of(mentions: list[Mention]) -> str | None:
    """A plan has happened once half of the mentions say so, or half of the latest ones."""
    stated = [(one.source.written or date.min, one.status) for one in mentions if one.status]
    if not stated:
        return None
    statuses, last_day = [status for _, status in stated], max(stated)[0]
    for own in (statuses, [status for day, status in stated if day == last_day]):
        if 2 * own.count("happened") >= len(own):
            return "happened"
    return max(("possible", "negated"), key=statuses.count)
