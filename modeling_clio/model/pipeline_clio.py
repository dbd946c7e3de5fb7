"""The `event-extraction` pipeline: raw text in, events with character offsets out."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any

import torch
from transformers import Pipeline
from transformers.utils import logging

from .decoding_clio import WordSpan
from .documents_clio import Event, Span, check_spans, given_entities, span_of
from .inference_clio import find_mentions
from .lexicon_clio import Lexicon
from .mentions_clio import GivenTrigger, Reading, Thresholds
from .processing_clio import EncodedText
from .repeats_clio import Repeats
from .rows_clio import RowReader
from .schema_clio import EventSchema, EventType
from .spans_clio import token_spans

logger = logging.get_logger(__name__)

TASK = "event-extraction"
PIPELINE_ENTRY = {
    TASK: {"impl": "pipeline_clio.EventExtractionPipeline", "pt": ["AutoModel"]},
    "token-classification": {"impl": "pipeline_clio.SpanPipeline", "pt": ["AutoModel"]},
}

Input = str | Mapping[str, Any]

# Documents are read in groups of about this size: enough windows to fill batches, and a flat use of memory.
_GROUP_CHARACTERS = 200_000
_GROUP_DOCUMENTS = 512
_CPU_BATCH_TOKENS = 1024
_ACCELERATOR_BATCH_TOKENS = 16_384


class EventExtractionPipeline(Pipeline):
    """Takes a text, or a document with a `text`, and returns its events. Several give a list of such lists.

    Args:
        threshold: The lowest score of an event. Higher is more precise, lower finds more. By default, the model's own.
        argument_threshold: The same for an argument, and for a cell's value.
        given: `positions` takes the triggers from each document's `events`; `triggers` takes their types too.
        batch_tokens: The most wordpieces in a batch of windows.
        schema: The events to find, as a dict of their descriptions. By default, the model's own.
        cells: False leaves out the reader, which groups the mentions and reads their rows, and takes most of the time.
    """

    _load_processor: Any = True
    _load_tokenizer: Any = False
    _load_image_processor: Any = False
    _load_video_processor: Any = False
    _load_feature_extractor: Any = False

    model: Any
    processor: Any
    # A text that repeats within a call is read once. One who makes many like calls can have them share this.
    repeats: Repeats | None = None
    spans = staticmethod(token_spans)  # for the endpoint's handler, which can import nothing of the model's code

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _give_forked_workers_one_thread()
        # In a process group, the base class ignores `device` and leaves the model where it is.
        if torch.distributed.is_available() and torch.distributed.is_initialized():
            self.device = _device_in_group(kwargs.get("device"), self.device)
            if self.model.device != self.device:
                self.model.to(self.device)

    def _sanitize_parameters(  # type: ignore[override]
        self,
        threshold: float | None = None,
        argument_threshold: float | None = None,
        given: str | None = None,
        batch_tokens: int | None = None,
        schema: Any = None,
        cells: bool | None = None,
        **unknown: Any,
    ) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if unknown:
            raise ValueError(f"unknown pipeline parameters: {', '.join(unknown)}")
        if given not in (None, "positions", "triggers"):
            raise ValueError(f"given must be positions or triggers, not {given!r}")
        for value in (threshold, argument_threshold):
            if value is not None and not (isinstance(value, int | float) and 0 <= value <= 1):
                raise ValueError(f"a threshold must be a number from 0 to 1, not {value!r}")
        if not isinstance(cells, bool | None):
            raise ValueError(f"cells must be true or false, not {cells!r:.60}")
        if batch_tokens is not None and not (isinstance(batch_tokens, int) and batch_tokens > 0):
            raise ValueError(f"batch_tokens must be a whole number above 0, not {batch_tokens!r}")
        preprocess = {
            "given": given,
            "schema": None if schema is None else self._read_schema(schema),
            "event_threshold": threshold,
            "argument_threshold": argument_threshold,
        }
        forward = {} if batch_tokens is None else {"batch_tokens": batch_tokens}
        postprocess = {"cells": cells, "least_value": argument_threshold, **forward}
        return _stated(preprocess), forward, _stated(postprocess)

    def _read_schema(self, schema: Any) -> EventSchema:
        parsed, own = EventSchema.from_dict(schema), self.model.config.event_schema
        described = parsed.with_words_of(own)
        if described.sorted() == own.sorted() or (
            not self.reads_schemas and parsed.sorted().names == own.sorted().names
        ):
            return own
        if not self.reads_schemas:
            raise ValueError("this model finds only the types that it was trained on, and cannot take another schema")
        return described

    @property
    def reads_schemas(self) -> bool:
        return bool(self.model.config.reads_schemas)

    @property
    def schema(self) -> EventSchema:
        """What the pipeline finds unless a call names another schema."""
        return (
            self._preprocess_params.get("schema") or self.model.config.taught_schema or self.model.config.event_schema
        )

    @property
    def taught_schema(self) -> EventSchema | None:
        return self.schema if self.model.config.taught_types else None

    @cached_property
    def lexicon(self) -> Lexicon | None:
        return Lexicon.of(self.model, self.processor)

    def __call__(self, inputs: Input | Iterable[Input], **parameters: Any) -> Any:  # type: ignore[override]
        # Windows are batched by `batch_tokens`, so the base class's batches of whole inputs do not apply.
        parameters.pop("batch_size", None)
        preprocess, forward, postprocess = self._sanitize_parameters(**parameters)
        inputs = _rows(inputs)
        single = isinstance(inputs, str | bytes | Mapping) or not isinstance(inputs, Iterable)
        results = self._extract(
            [inputs] if single else inputs,  # type: ignore[list-item]
            {**self._preprocess_params, **preprocess},
            {**self._forward_params, **forward},
            {**self._postprocess_params, **postprocess},
        )
        return next(results) if single else results if isinstance(inputs, Iterator) else list(results)

    def _extract(
        self, inputs: Iterable[Input], preprocess: dict[str, Any], forward: dict[str, Any], postprocess: dict[str, Any]
    ) -> Iterator[list[Event]]:
        repeats = self.repeats or Repeats()

        def read(documents: Any) -> Any:
            return self.run_single(documents, preprocess, forward, postprocess)

        for group in _groups(inputs):
            found = read(group) if "given" in preprocess else repeats.events(group, read)
            yield from map(self._complete, group, found)

    def _complete(self, document: Mapping[str, Any], events: list[Event]) -> list[Event]:
        """For what follows from more of a document than its text, such as its date."""
        return events

    def preprocess(  # type: ignore[override]
        self,
        group: Sequence[Mapping[str, Any]],
        given: str | None = None,
        schema: EventSchema | None = None,
        event_threshold: float | None = None,
        argument_threshold: float | None = None,
    ) -> list[Reading]:
        config = self.model.config
        if given is None and config.trigger_weighting and not self.model.finds_triggers:
            raise ValueError("this model weights roles by their trigger, so it needs given positions or triggers")
        own = config.event_schema
        schema = schema or config.taught_schema
        whole_phrases, schema = schema is not None, schema or own
        event, argument = config.thresholds_for(schema)
        thresholds = Thresholds(
            event if event_threshold is None else event_threshold,
            argument if argument_threshold is None else argument_threshold,
        )
        types = {one.name: one for one in schema.types}
        readings = [
            Reading(document, self.processor.encode(document), schema, thresholds, whole_phrases) for document in group
        ]
        for reading in readings:
            reading.entities = _entities(reading.document) if schema.takes("entity") else []
            if given is not None:
                reading.given = _given_triggers(
                    reading.document, reading.encoded, types if given == "triggers" else None
                )
        if unknown := sum(one.type.name not in types for r in readings for one in r.given or () if one.type):
            logger.warning("%d given events have a type that the model does not know and get no arguments", unknown)
        return readings

    def _forward(self, readings: list[Reading], batch_tokens: int | None = None) -> list[Reading]:  # type: ignore[override]
        self.model.eval()
        with self._precision():
            find_mentions(self.model, self.processor, self.lexicon, readings, self._budget(batch_tokens))
        return readings

    def postprocess(  # type: ignore[override]
        self,
        readings: list[Reading],
        cells: bool = True,
        least_value: float | None = None,
        batch_tokens: int | None = None,
    ) -> list[list[Event]]:
        events = [reading.events() for reading in readings]
        if cells and readings and readings[0].given is None and (kinds := self._kinds_to_read(readings[0].schema)):
            reader = self.row_reader(batch_tokens)
            if least_value is not None:
                reader.calibration = replace(reader.calibration, least_value=least_value)
            with self._precision():
                reader.add_rows([reading.encoded for reading in readings], events, EventSchema(kinds))
        return events

    def _kinds_to_read(self, schema: EventSchema) -> tuple[EventType, ...]:
        """Arguments are the better cells for the types that a model learned from marked spans."""
        config = self.model.config
        if self.model.reader is None:
            if any(one.shapes_cells for one in schema.types):
                logger.warning_once("this model has no reader, so it passes over per, kind, several and choices")
            return ()
        is_trained = schema == config.event_schema and schema != config.taught_schema
        return tuple(one for one in schema.types if one.shapes_cells or not is_trained)

    def row_reader(self, batch_tokens: int | None = None) -> RowReader:
        return RowReader(self.model, self.processor, self.lexicon, self._budget(batch_tokens))

    def _budget(self, batch_tokens: int | None) -> int:
        return batch_tokens or (_CPU_BATCH_TOKENS if self.device.type == "cpu" else _ACCELERATOR_BATCH_TOKENS)

    def _precision(self) -> Any:
        return torch.autocast("cuda", torch.float16, enabled=self.device.type == "cuda")

    def save_pretrained(self, save_directory: Any, **kwargs: Any) -> None:
        """Writes the weights, the processor and the code. The base class would leave out the processor."""
        self.model.save_pretrained(save_directory, **kwargs)
        self.processor.save_pretrained(save_directory)


class SpanPipeline(EventExtractionPipeline):
    """The `token-classification` task, which the Hub's snippet names. Spans lose which event they belong to."""

    def _sanitize_parameters(self, aggregation_strategy: Any = None, **parameters: Any) -> Any:  # type: ignore[override]
        return super()._sanitize_parameters(**parameters)  # Spans are whole already.

    def _complete(self, document: Mapping[str, Any], events: list[Event]) -> Any:
        return self.spans(document["text"], events)


def _stated(parameters: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in parameters.items() if value is not None}


@cache
def _give_forked_workers_one_thread() -> None:
    """A fork copies OpenMP's pool without its threads, and the child's first parallel step waits for them for ever."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))


def _device_in_group(asked: Any, placed: torch.device) -> torch.device:
    """As outside a group, except that a model on the CPU goes to this process's accelerator, and not to the first."""
    if isinstance(asked, str | torch.device):
        return torch.device(asked)
    if asked is None and placed.type == "cpu" and torch.accelerator.is_available():
        return torch.device(torch.accelerator.current_device_index())
    return torch.device(asked) if asked is not None and asked >= 0 and torch.accelerator.is_available() else placed


def _groups(inputs: Iterable[Input]) -> Iterator[list[Mapping[str, Any]]]:
    group: list[Mapping[str, Any]] = []
    characters = 0
    for item in inputs:
        document = item if isinstance(item, Mapping) else {"text": item}
        if not isinstance(document.get("text"), str):
            raise ValueError(f"expected a string or a document with a string as its text, got {item!r:.60}")
        group.append(document)
        characters += len(document["text"])
        if characters >= _GROUP_CHARACTERS or len(group) >= _GROUP_DOCUMENTS:
            yield group
            group, characters = [], 0
    if group:
        yield group


def _rows(inputs: Any) -> Any:
    """A DataFrame as its rows. Iterated as it stands, it would give the names of its columns."""
    if not (hasattr(inputs, "columns") and hasattr(inputs, "iloc")):
        return inputs
    names = [name for name in inputs.columns if str(name).strip().casefold() == "text"]
    if not names:
        raise ValueError(f"a table needs a column called text, and this one has {list(inputs.columns)!r:.80}")
    column = "text" if "text" in names else names[0]
    return inputs.assign(text=inputs[column].fillna("")).to_dict("records")


def _name(document: Mapping[str, Any]) -> str:
    return f"document {document['id']!r}" if "id" in document else "a document"


def _entities(document: Mapping[str, Any]) -> list[Span]:
    """Those that may fill a role. A model that needs them says so, and does not just find nothing."""
    text = document["text"]
    if not isinstance(document.get("entities"), list) and text.strip():
        raise ValueError(f'this model fills roles with given entities, and {_name(document)} has no "entities" list')
    return [span_of(text, one["start"], one["end"]) for one in check_spans(text, given_entities(document), "entity")]


def _given_triggers(
    document: Mapping[str, Any], encoded: EncodedText, types: Mapping[str, EventType] | None
) -> list[GivenTrigger]:
    """Without `types`, a position counts once however often it is given. A type outside them has no roles."""
    if document.get("events") is None:
        raise ValueError(f"{_name(document)} has no events to take the given triggers from")
    located: dict[object, GivenTrigger] = {}
    for index, event in enumerate(document["events"]):
        match event:
            case {"trigger": {"start": int(start), "end": int(end)}} if 0 <= start < end <= len(encoded.text):
                span = span_of(encoded.text, start, end)
            case _:
                raise ValueError(f"{_name(document)} has a given event with no trigger inside its text")
        words = WordSpan(*encoded.words_of(span), 1.0)
        if words.start == words.stop:
            raise ValueError(f"the given trigger at character {start} holds no word")
        if types is None:
            located.setdefault(words, GivenTrigger(span, words, None))
        elif not isinstance(event.get("type"), str):
            raise ValueError(f"the given trigger at character {start} has no type")
        else:
            located[index] = GivenTrigger(span, words, types.get(event["type"]) or EventType(event["type"]))
    return list(located.values())


__all__ = ["EventExtractionPipeline", "SpanPipeline"]
