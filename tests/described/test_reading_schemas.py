"""Extraction with a schema that is given when the model runs."""

import json
import pickle
import random

import pandas as pd
import pytest
import torch
from datasets import Dataset
from transformers import AutoConfig, AutoModel, AutoProcessor

from modeling_clio import (
    ClioConfig,
    ClioError,
    ClioForEventExtraction,
    ClioProcessor,
    EventExtractionPipeline,
    load_pipeline,
)
from modeling_clio.cli.main import main
from modeling_clio.opening.onnx_encoder import OnnxEncoder

TEXT = "Police arrested two men in Lyon after gunmen stormed a bank. Pirates raided a tanker."


def labels(events):
    """Without what the network does not predict, and without scores."""
    return [
        (
            event["type"],
            event["trigger"]["text"],
            event["status"],
            event.get("time", {}).get("text"),
            sorted((argument["role"], argument["start"], argument["end"]) for argument in event["arguments"]),
        )
        for event in events
    ]


def test_it_learns_triggers_phrases_lists_status_and_time(extract, described_schema, passages):
    found = extract([document["text"] for document in passages], schema=described_schema)
    assert [labels(events) for events in found] == [labels(document["events"]) for document in passages]


def test_no_weight_belongs_to_a_type_and_the_output_uses_the_schemas_names(extract):
    schema = {"raid_at_sea": {"examples": ["raided"], "roles": ["who", "what"]}}
    events = extract(TEXT, schema=schema, threshold=0, argument_threshold=0)
    assert {event["type"] for event in events} == {"raid_at_sea"}
    assert {argument["role"] for event in events for argument in event["arguments"]} == {"who", "what"}


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_types_and_roles_changes_nothing(extract, described_schema, seed):
    def shuffled(names):
        order = random.Random(seed).sample(list(names), len(names))
        return {name: names[name] for name in order} if isinstance(names, dict) else order

    other = shuffled({name: {**body, "roles": shuffled(body["roles"])} for name, body in described_schema.items()})
    low = {"threshold": 0.01, "argument_threshold": 0.01}
    assert extract(TEXT, schema=other, **low) == extract(TEXT, schema=described_schema, **low) != []


def test_a_type_scores_the_same_alone_as_among_others(extract, described_schema, passages):
    (alone,) = extract(passages[1]["text"], schema={"Arrest": described_schema["Arrest"]})
    assert [alone] == extract(passages[1]["text"], schema=described_schema)


def test_a_schema_is_encoded_once(two_head_dir, described_schema):
    extract, calls = load_pipeline(two_head_dir, device="cpu", schema=described_schema, backend="torch"), []
    first = extract(TEXT)
    extract.model.label_encoder.register_forward_hook(lambda *_: calls.append(1))
    assert extract(TEXT) == first and not calls
    extract(TEXT, schema={"Wedding": []})
    assert calls


def test_every_given_trigger_is_kept_whatever_its_type(extract, described_schema, make_document):
    document = make_document("a", TEXT, ("Attack", "Lyon", {}), ("Wedding", "stormed", {}), ("Attack", "Lyon", {}))
    events = extract(document, schema=described_schema, given="triggers", threshold=1)
    assert [(event["type"], event["trigger"]["text"]) for event in events] == [("Attack", "Lyon")] * 2 + [
        ("Wedding", "stormed")
    ]
    assert len(extract(document, schema=described_schema, given="positions", threshold=1)) == 2


@pytest.mark.parametrize("text", ["", "x", "Rebels shelled\n\nthe town", "raided " * 200])
def test_spans_are_the_users_own_text_and_cross_no_paragraph(extract, text):
    long_words = {"description": "week " * 400, "roles": {"who": "\ud800"}}
    events = extract(text, schema={"Raid": long_words, "Bare": None}, threshold=0, argument_threshold=0)
    spans = [span for event in events for span in (event["trigger"], *event["arguments"], event.get("time")) if span]
    assert bool(spans) == bool(text)
    assert all(span["text"] == text[span["start"] : span["end"]] and "\n\n" not in span["text"] for span in spans)


def test_without_a_schema_the_first_head_finds_what_it_found_and_gains_a_status(extract, tiny_model_dir):
    def released(events):
        return [(e["type"], e["score"], [(a["role"], a["start"], a["score"]) for a in e["arguments"]]) for e in events]

    assert released(extract(TEXT)) == released(load_pipeline(tiny_model_dir, device="cpu", backend="torch")(TEXT)) != []
    assert all(event["status"] in ("happened", "negated", "possible") for event in extract(TEXT))


def test_a_head_word_gets_its_phrase(extract):
    (event,) = extract("Rebels shelled the town all week.")
    (target,) = [argument for argument in event["arguments"] if argument["role"] == "Target"]
    assert (target["text"], target["phrase"]["text"]) == ("town", "the town")


def test_a_model_with_rows_alone_refuses_another_schema(tiny_model_dir):
    with pytest.raises(ClioError, match="only the types that it was trained on"):
        load_pipeline(tiny_model_dir, schema={"Wedding": ["Bride"]}, backend="torch")
    extract = load_pipeline(tiny_model_dir, backend="torch")
    assert extract(TEXT, schema=extract.schema.names) == extract(TEXT)


def test_the_auto_classes_open_it(extract, two_head_dir, described_schema):
    model, processor = (auto.from_pretrained(two_head_dir) for auto in (AutoModel, AutoProcessor))
    opened = EventExtractionPipeline(model=model, processor=processor, device="cpu")
    assert labels(opened(TEXT, schema=described_schema)) == labels(extract(TEXT, schema=described_schema)) != []


def test_tables_give_one_result_per_row(extract, passages):
    texts = [document["text"] for document in passages[:2]]
    frame = pd.DataFrame({"Text": [*texts, None], "pages": [1, 2, 3]})
    assert extract(frame) == [*extract(texts), []]
    assert extract(pd.Series(texts)) == extract(Dataset.from_dict({"text": texts})) == extract(texts)
    with pytest.raises(ValueError, match="needs a column called text"):
        extract(pd.DataFrame({"body": texts}))


def test_the_schema_command_names_what_is_weak(two_head_dir, tmp_path, capsys):
    fine = {"description": "Rebels raided.", "examples": ["raided", "shelled", "stormed"], "roles": {"Who": "gunmen"}}
    (tmp_path / "fine.json").write_text(json.dumps({"Raid": fine}))
    (tmp_path / "weak.json").write_text(json.dumps({"Raid": fine, "RAID": fine, "Wedding": ["Bride"]}))
    assert main(["schema", str(tmp_path / "fine.json"), "--model", str(two_head_dir), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == []
    assert main(["schema", str(tmp_path / "weak.json"), "--model", str(two_head_dir)]) == 0
    said = capsys.readouterr().out
    assert all(
        part in said for part in ("RAID reads like Raid", "Wedding has no examples", "description of the role Bride")
    )


def test_its_own_schema_by_name_uses_the_trained_rows_and_gives_whole_phrases(extract):
    text = "Rebels shelled the town all week."
    ((plain,), (named,)) = extract(text), extract(text, schema=dict(reversed(extract.schema.names.items())))
    assert named["score"] == plain["score"]
    assert [argument["text"] for argument in named["arguments"]] == ["Rebels", "the town"]


def test_a_used_pipeline_can_be_pickled(extract):
    found = extract(TEXT)
    assert pickle.loads(pickle.dumps(extract))(TEXT) == found


def test_it_runs_in_half_precision_and_with_a_processor_built_by_hand(
    extract, two_head_dir, described_schema, passages
):
    model = AutoModel.from_pretrained(two_head_dir, dtype=torch.bfloat16)
    half = EventExtractionPipeline(
        model=model, processor=ClioProcessor(extract.processor.tokenizer, 48, 16), device="cpu"
    )
    for parameters in ({}, {"schema": described_schema}):
        assert labels(half(passages[0]["text"], **parameters)) == labels(extract(passages[0]["text"], **parameters))


@pytest.mark.parametrize("own_schema", [True, False])
def test_float16_loses_nothing_in_a_padded_batch(extract, two_head_dir, described_schema, passages, own_schema):
    model = AutoModel.from_pretrained(two_head_dir, dtype=torch.float16)
    half = EventExtractionPipeline(model=model, processor=extract.processor, device="cpu")
    texts, schema = [document["text"] for document in passages], None if own_schema else described_schema
    expected = extract(texts, schema=schema)
    assert list(map(labels, half(texts, schema=schema))) == list(map(labels, expected)) != [[]] * len(texts)


def test_float16_gives_the_readers_rows(tiny_reader_dir, table_schema, passages):
    def cells(dtype):
        model = AutoModel.from_pretrained(tiny_reader_dir, dtype=dtype)
        extract = EventExtractionPipeline(model=model, processor=AutoProcessor.from_pretrained(tiny_reader_dir))
        found = extract([document["text"] for document in passages[:4]], schema=table_schema, argument_threshold=0)
        rows = [event["row"] for events in found for event in events if "row" in event]
        return [cell["values"][0]["score"] for row in rows for cell in row["cells"] if cell["values"]]

    assert cells(torch.float16) == pytest.approx(cells(torch.float32), abs=0.03) != []


def test_the_lower_layers_are_the_same_with_and_without_the_upper_ones(tiny_encoder_dir, extract):
    encoder = AutoConfig.from_pretrained(tiny_encoder_dir, num_hidden_layers=3)
    config = ClioConfig(
        encoder_config=encoder, label_encoder_config=encoder, schema={"Raid": ["Who"]}, described_layers=2
    )
    model, inputs = ClioForEventExtraction(config).eval(), extract.processor("Rebels shelled")
    expected = model.encoder(inputs["input_ids"], output_hidden_states=True).hidden_states[2][:, 1:3]
    torch.testing.assert_close(model._encode(**inputs)[1], expected)
    del inputs["word_mask"]
    torch.testing.assert_close(model._encode_lower(**inputs), expected)


@pytest.mark.slow
def test_onnx_gives_the_events_of_torch_and_opens_each_graph_once(extract, two_head_dir, described_schema, monkeypatch):
    opened, open_session = [], OnnxEncoder._open
    monkeypatch.setattr(OnnxEncoder, "_open", lambda self, lower: opened.append(lower) or open_session(self, lower))
    on_onnx = load_pipeline(two_head_dir, backend="onnx")
    for schema in (None, described_schema) * 2:
        assert labels(on_onnx(TEXT, schema=schema)) == labels(extract(TEXT, schema=schema)) != []
    assert opened == [False, True]
