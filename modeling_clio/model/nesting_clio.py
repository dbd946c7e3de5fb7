"""From each trigger's edges to trees of events, by the rules of the schema."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from graphlib import TopologicalSorter
from itertools import islice, product
from typing import NamedTuple

from .documents_clio import Argument, Event, RoleRule, Rules, Schema, Span
from .schema_clio import EventSchema

logger = logging.getLogger(__name__)

# Splitting multiplies at each level of a tree, so a low threshold could make millions of events.
MAX_EVENTS_PER_TRIGGER = 64


class _Edge(NamedTuple):
    argument: Argument
    target: int | None  # the trigger whose events fill the role


def apply_rules(events: list[Event], entities: list[Span], schema: EventSchema, *, keep_bare: bool) -> list[Event]:
    """A rule bears on its own type alone, and events have ids only in a schema where one may hold another."""
    if not (rules := schema.rules):
        return events
    nested = schema.takes("event")
    ruled = {(event["type"], str(event["trigger"])): event for event in events if nested or event["type"] in rules}
    built = build_trees(list(ruled.values()), entities, schema.names, rules, keep_bare=keep_bare)
    if nested:
        return built
    for event in built:
        del event["id"]
    return built + [event for event in events if event["type"] not in rules]


def build_trees(
    triggers: list[Event], entities: Iterable[Span], schema: Schema, rules: Rules, *, keep_bare: bool = False
) -> list[Event]:
    """Takes one flat event for each trigger and type. Returns events with ids, each after those that it holds.

    A trigger that lacks a required role gives no event, unless `keep_bare`.
    """
    edges = _without_cycles(_edges(triggers, entities, rules))
    order = TopologicalSorter({i: [e.target for e in own if e.target is not None] for i, own in enumerate(edges)})
    events: list[Event] = []
    built: dict[int, list[Event]] = {}
    for index in order.static_order():
        flat = triggers[index]
        own_rules = {role: rules.get(flat["type"], {}).get(role, {}) for role in schema.get(flat["type"], [])}
        splits = _splits(flat, list(_fillers(edges[index], built)), own_rules)
        built[index] = []
        for arguments in list(islice(splits, MAX_EVENTS_PER_TRIGGER)) or [[]] * keep_bare:
            events.append({"id": f"E{len(events) + 1}", **flat, "arguments": arguments})
            built[index].append(events[-1])
        if next(splits, None) is not None:
            logger.warning(
                "a trigger splits into too many events, and only its first %d are kept", MAX_EVENTS_PER_TRIGGER
            )
    return events


def _edges(triggers: list[Event], entities: Iterable[Span], rules: Rules) -> list[list[_Edge]]:
    """Each argument as what its role takes, judged by where it begins: an entity, else an event, else a span."""
    entity_at = {entity["start"]: entity for entity in sorted(entities, key=lambda entity: entity["end"])}
    triggers_at: dict[int, list[tuple[int, Span]]] = defaultdict(list)
    for index, event in enumerate(triggers):
        if trigger := event["trigger"]:
            for offset in range(trigger["start"], trigger["end"]):
                triggers_at[offset].append((index, trigger))

    def resolve(argument: Argument, takes: list[str], owner: int) -> list[_Edge]:
        if "entity" in takes and argument["start"] in entity_at:
            return [_Edge(_moved(argument, entity_at[argument["start"]]), None)]
        inner = [_Edge(_moved(argument, span), i) for i, span in triggers_at[argument["start"]] if i != owner]
        if "event" in takes and inner:
            return inner
        return [_Edge(argument, None)] if "span" in takes else []

    edges = []
    for index, event in enumerate(triggers):
        distinct: dict[object, _Edge] = {}
        for argument in sorted(event["arguments"], key=_score, reverse=True):
            takes = rules.get(event["type"], {}).get(argument["role"], {}).get("takes", ["span"])
            for edge in resolve(argument, takes, index):
                distinct.setdefault((argument["role"], edge.argument["start"], edge.argument["end"], edge.target), edge)
        edges.append(list(distinct.values()))
    return edges


def _moved(argument: Argument, span: Span) -> Argument:
    return {**argument, "text": span["text"], "start": span["start"], "end": span["end"]}


def _score(argument: Argument) -> float:
    return argument.get("score", 1.0)


def _without_cycles(edges: list[list[_Edge]]) -> list[list[_Edge]]:
    """Edges between triggers are admitted from the likeliest down. One that would close a cycle is dropped."""
    held: dict[int, set[int]] = defaultdict(set)

    def reaches(start: int, goal: int) -> bool:
        seen, frontier = {start}, {start}
        while frontier := {inner for outer in frontier for inner in held[outer]} - seen:
            seen |= frontier
        return goal in seen

    links = [(-_score(e.argument), i, e.target) for i, own in enumerate(edges) for e in own if e.target is not None]
    for _, outer, inner in sorted(links):
        if not reaches(inner, outer):
            held[outer].add(inner)
    return [[edge for edge in own if edge.target in (None, *held[index])] for index, own in enumerate(edges)]


def _fillers(edges: list[_Edge], built: Mapping[int, list[Event]]) -> Iterator[Argument]:
    for argument, target in edges:
        if target is None:
            yield argument
        else:
            for inner in built[target]:
                yield {**argument, "event": inner["id"]}


def _splits(flat: Event, fillers: list[Argument], rules: Mapping[str, RoleRule]) -> Iterator[list[Argument]]:
    """The arguments of each event of one trigger: by the schema's order of roles, then by the text's."""
    choices = []
    for role, rule in rules.items():
        if own := [filler for filler in fillers if filler["role"] == role]:
            choices.append(_choices(own, rule.get("split", "together"), flat["trigger"]))
        elif rule.get("required"):
            return
    for chosen in product(*choices):
        yield [{**filler} for group in chosen for filler in sorted(group, key=lambda filler: filler["start"])]


def _choices(fillers: list[Argument], split: str, trigger: Span | None) -> list[list[Argument]]:
    """The groups of one role's fillers, of which each event gets one."""
    if split == "together":
        return [fillers]
    if split == "across" and trigger:
        before = [filler for filler in fillers if filler["start"] < trigger["start"]]
        after = [filler for filler in fillers if filler["start"] >= trigger["start"]]
        if before and after:
            return [list(pair) for pair in product(before, after)]
    return [[filler] for filler in fillers]
