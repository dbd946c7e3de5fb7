import pytest
from transformers import AutoConfig, AutoModel, AutoProcessor

from modeling_clio import ClioConfig, ClioForEventExtraction, ClioProcessor, EventExtractionPipeline, load_pipeline

TEXT = "Police arrested two men in Lyon after gunmen stormed a bank. Pirates raided a tanker. Mara drove a van north."


@pytest.mark.parametrize("mode", ["per_trigger", "per_type"])
def test_a_reloaded_model_gives_the_same_events(untrained, schema, tmp_path, mode):
    untrained[mode].save_pretrained(tmp_path)
    reloaded = load_pipeline(tmp_path, device="cpu", backend="torch")

    events = untrained[mode](TEXT, threshold=0, argument_threshold=0)
    assert any(event["arguments"] for event in events)
    assert reloaded(TEXT, threshold=0, argument_threshold=0) == events
    assert list(reloaded.model.config.schema.items()) == list(schema.items())
    assert not [file for file in tmp_path.iterdir() if file.suffix in (".bin", ".pt", ".pkl")]


@pytest.mark.parametrize("mode", ["per_trigger", "per_type"])
def test_the_auto_classes_open_a_saved_model(untrained, tmp_path, mode):
    untrained[mode].save_pretrained(tmp_path)
    config, model, processor = (auto.from_pretrained(tmp_path) for auto in (AutoConfig, AutoModel, AutoProcessor))

    assert (type(config), type(model), type(processor)) == (ClioConfig, ClioForEventExtraction, ClioProcessor)
    opened = EventExtractionPipeline(model=model, processor=processor, device="cpu")
    assert opened(TEXT, threshold=0, argument_threshold=0) == untrained[mode](TEXT, threshold=0, argument_threshold=0)
