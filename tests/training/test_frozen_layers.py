import pytest
import torch
from safetensors.torch import load_file
from transformers import AlbertConfig, AutoConfig, AutoModel, AutoTokenizer

from modeling_clio import ClioError, load_pipeline


@pytest.fixture
def encoder_of(tiny_encoder_dir, tmp_path):
    def save(config):
        torch.manual_seed(0)
        AutoModel.from_config(config).save_pretrained(tmp_path / "encoder")
        AutoTokenizer.from_pretrained(tiny_encoder_dir).save_pretrained(tmp_path / "encoder")
        return tmp_path / "encoder"

    return save


@pytest.fixture
def three_layers(encoder_of, tiny_encoder_dir):
    return encoder_of(AutoConfig.from_pretrained(tiny_encoder_dir, num_hidden_layers=3))


def test_only_the_upper_layers_learn_and_the_saved_model_is_whole(train, three_layers, tmp_path, training_documents):
    trainer = train(model_name_or_path=three_layers, frozen_layers=2, max_steps=60)

    before, after = (load_file(folder / "model.safetensors") for folder in (three_layers, tmp_path / "run"))
    moved = [name for name in before if "pooler" not in name and not before[name].equal(after[f"encoder.{name}"])]
    assert moved and all(name.startswith("encoder.layer.2.") for name in moved)

    def spans(events):
        return [(e["type"], e["trigger"]["start"], [(a["role"], a["start"]) for a in e["arguments"]]) for e in events]

    again = load_pipeline(tmp_path / "run", device="cpu", backend="torch")(training_documents)
    assert any(again) and [spans(one["events"]) for one in trainer.dev_predictions] == [*map(spans, again)]


def test_stored_vectors_give_the_loss_of_the_whole_encoder(train, three_layers, tmp_path):
    def first_loss(name, **settings):
        return train(name, model_name_or_path=three_layers, logging_steps=1, **settings).state.log_history[0]["loss"]

    whole, frozen = first_loss("whole"), {"frozen_layers": 2, "vector_cache": tmp_path / "vectors"}
    assert first_loss("computed", **frozen) == pytest.approx(whole, rel=1e-3)
    assert any((tmp_path / "vectors").iterdir())
    assert first_loss("stored", **frozen) == pytest.approx(whole, rel=1e-3)


def test_one_layer_must_be_left_to_train(train, three_layers):
    with pytest.raises(ClioError, match="frozen_layers is 3, and must leave one of the encoder's 3 layers"):
        train(model_name_or_path=three_layers, frozen_layers=3)


def test_an_encoder_with_shared_layers_is_refused(train, encoder_of, tiny_encoder_dir):
    sizes = {"hidden_size": 32, "embedding_size": 32, "num_attention_heads": 2, "intermediate_size": 32}
    vocabulary = AutoConfig.from_pretrained(tiny_encoder_dir).vocab_size
    albert = encoder_of(AlbertConfig(vocab_size=vocabulary, num_hidden_layers=3, **sizes))
    with pytest.raises(ClioError, match="cannot split an encoder of the kind albert"):
        train(model_name_or_path=albert, frozen_layers=1)
