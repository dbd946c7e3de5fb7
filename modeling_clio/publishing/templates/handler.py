"""Answers this model's requests on Hugging Face Inference Endpoints, behind `server.py`.

A request is `{"inputs": TEXT, "parameters": {...}}`. A list of texts gives a list of answers. Parameters:

    threshold, argument_threshold   The lowest scores that are kept, from 0 to 1.
    schema                          The events to find, if the model reads schemas:
                                    `{"TYPE": {"description": TEXT, "examples": [WORD], "roles": {"ROLE": TEXT}}}`.
    cells                           false leaves out the reader, and so each record's `row`. It is far quicker.
    given                           `positions` or `triggers`, with `{"text": ..., "events": [...]}` in place of a text.
    output                          `events`, or `token-classification` for the spans that the Hub's widget draws.

A widget sends no parameters, so the environment variable CLIO_OUTPUT sets the default output.
"""

import os
from typing import Any

# This folder is first on sys.path, where `modeling_clio` is one file and not the package.
from transformers import pipeline

_OUTPUTS = ("events", "token-classification")
_THRESHOLDS = ("threshold", "argument_threshold")
# Clients of token classification send `aggregation_strategy`. Spans are whole already, so it only picks the output.
_PARAMETERS = (*_THRESHOLDS, "schema", "cells", "given", "output", "aggregation_strategy")


class EndpointHandler:
    def __init__(self, path: str = "") -> None:
        self.default_output = _checked_output(os.environ.get("CLIO_OUTPUT") or "events", "CLIO_OUTPUT")
        self.extract = pipeline("event-extraction", model=str(path or "."), trust_remote_code=True)  # type: ignore[call-overload]

    def __call__(self, data: dict[str, Any]) -> list[Any]:
        """Raises ValueError for a bad request, which the endpoint returns as status 400."""
        if not isinstance(data, dict) or "inputs" not in data:
            raise ValueError('a request must be {"inputs": TEXT} or {"inputs": [TEXT, ...]}')
        parameters = _checked_parameters(data.get("parameters"))
        default = "token-classification" if parameters.pop("aggregation_strategy", None) else self.default_output
        output = _checked_output(parameters.pop("output", default), "output")
        several = isinstance(data["inputs"], list)
        items = data["inputs"] if several else [data["inputs"]]
        documents = [_checked_document(item, "given" in parameters) for item in items]

        answers = self.extract(documents, **parameters)
        if output == "token-classification":
            answers = list(map(self.extract.spans, (document["text"] for document in documents), answers))
        return answers if several else answers[0]


def _checked_output(output: object, name: str) -> object:
    if output not in _OUTPUTS:
        raise ValueError(f"{name} must be {' or '.join(_OUTPUTS)}, not {output!r:.60}")
    return output


def _checked_parameters(parameters: object) -> dict[str, Any]:
    if not isinstance(parameters, dict | None):
        raise ValueError(f"parameters must be an object, not {parameters!r:.60}")
    chosen = {name: value for name, value in (parameters or {}).items() if value is not None}
    for name, value in chosen.items():
        if name not in _PARAMETERS:
            raise ValueError(f"unknown parameter {name!r:.60}; the parameters are {', '.join(_PARAMETERS)}")
        if name in _THRESHOLDS and not (type(value) in (int, float) and 0 <= value <= 1):
            raise ValueError(f"{name} must be a number from 0 to 1, not {value!r:.60}")
        if name == "schema" and not isinstance(value, dict):
            raise ValueError(
                f'schema must be an object such as {{"Type": ["Role"]}}, and no file or name: {value!r:.60}'
            )
    return chosen


def _checked_document(item: object, with_triggers: bool) -> dict[str, Any]:
    document = item if isinstance(item, dict) else {"text": item}
    if not isinstance(document.get("text"), str):
        raise ValueError(f'an input must be a text or {{"text": TEXT}}, not {item!r:.60}')
    events = document.get("events")
    if with_triggers and not (isinstance(events, list) and all(map(_is_given_event, events))):
        raise ValueError('with `given`, each input needs "events": [{"type": TYPE, "trigger": {"start": N, "end": N}}]')
    return document


def _is_given_event(event: object) -> bool:
    if not isinstance(event, dict) or not isinstance(event.get("trigger"), dict):
        return False
    offsets = [event["trigger"].get(edge) for edge in ("start", "end")]
    return isinstance(event.get("type", ""), str) and all(type(offset) is int for offset in offsets)
