"""What one document says of one event: the reader's stored row, a person's corrections, or its mentions' votes."""

from collections import Counter, defaultdict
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

    @cached_property
    def dates(self) -> Counter[str]:
        """Votes for the day on which it happened."""
        dated = [one for one in self._voters if one.value]
        if dated or not self.row:
            return Counter(str(one.value) for one in [one for one in dated if not one.is_dated_by_speech] or dated)
        value = (time := self.row.get("time")) and time.get("value")
        return Counter({str(value): len(self.mentions)} if value else {})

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
        given = from_arguments(arguments, self.source.text)
        # A person's word is sure, whatever score the model had left on the argument.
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
    return any(
        digest_of({**event, "arguments": [*own[:at], gone, *own[at:]]}) == event.get("read_as")
        for at in range(len(own) + 1)
    )


def stored_row(mentions: list[Mention]) -> Row | None:
    """A mention that was given another type keeps a row that no longer fits its roles."""
    for mention in mentions:
        if row := mention.event.get("row"):
            roles = {cell["role"] for cell in row["cells"]}
            if mention.is_as_read or not mention.fillers or any(one.role in roles for one in mention.fillers):
                return row
    return None
