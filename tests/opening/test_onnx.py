import logging
import pickle
import shutil

import onnx
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import BertConfig, BertModel

from modeling_clio import ClioError, ClioTrainer, load_pipeline
from modeling_clio.evaluation.scores import score_documents
from modeling_clio.opening.onnx_encoder import OnnxEncoder
from modeling_clio.opening.onnx_heads import OnnxLayers
from modeling_clio.opening.quantization import export_int8
from modeling_clio.publishing.export import export_model


@pytest.fixture(scope="module")
def on_onnx(tiny_model_dir):
    return load_pipeline(tiny_model_dir, backend="onnx")


@pytest.fixture(scope="module")
def exported(tiny_model_dir, tmp_path_factory):
    folder = tmp_path_factory.mktemp("onnx") / "model"
    export_model(tiny_model_dir, folder, onnx=True)
    return folder


def test_int8_finds_the_gold_events(on_onnx, training_documents):
    events = on_onnx([document["text"] for document in training_documents])
    predictions = [{**document, "events": found} for document, found in zip(training_documents, events, strict=True)]
    assert isinstance(on_onnx.model.encoder, OnnxEncoder)
    assert score_documents(training_documents, predictions)["argument_f1"] == 1


def test_a_window_does_not_depend_on_its_batch(on_onnx, monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: 3)
    ids = torch.randint(5, 60, (3, 20), generator=torch.Generator().manual_seed(0))
    mask = (torch.arange(20) < torch.tensor([[20], [11], [17]])).long()
    together = on_onnx.model.encoder(ids, mask)[0]
    alone = on_onnx.model.encoder(ids[1:2, :11], mask[1:2, :11])[0]
    assert torch.equal(together[1, :11], alone[0])


def test_no_pair_of_weights_can_overflow_without_vnni(on_onnx):
    """Such processors add two products of an unsigned and a signed byte in a signed 16-bit sum."""
    tensors = map(onnx.numpy_helper.to_array, onnx.load(on_onnx.model.encoder.graph).graph.initializer)
    sums = [abs(one[::2].astype(int) + one[1::2]).max() for one in tensors if one.dtype == "int8" and one.ndim == 2]
    assert len(sums) == 6 and 120 < max(sums) <= 32767 // 255


def test_outliers_and_segments_survive_conversion(tmp_path):
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 128}
    encoder = BertModel(BertConfig(vocab_size=90, initializer_range=0.1, **sizes), add_pooling_layer=False).eval()
    with torch.no_grad():
        # As in trained encoders: one channel is huge, and the next layer all but ignores it.
        layer = encoder.encoder.layer[0]
        layer.attention.output.LayerNorm.weight[7] = 200
        layer.intermediate.dense.weight[:, 7] /= 200
        ids, segments = torch.randint(90, (1, 30)), (torch.arange(30) > 18).long()[None]
        exact = encoder(input_ids=ids, token_type_ids=segments)[0]
        export_int8(encoder, tmp_path / "encoder.onnx", segments=True)
        assert torch.equal(encoder(input_ids=ids, token_type_ids=segments)[0], exact)

    rough = OnnxEncoder(tmp_path / "encoder.onnx")(ids, torch.ones_like(ids), segments)[0]
    others = torch.arange(64) != 7
    assert torch.cosine_similarity(rough[..., others], exact[..., others], dim=-1).min() > 0.999


@torch.no_grad()
def test_the_heads_layers_match_torch_and_ignore_their_batch():
    torch.manual_seed(0)
    layers = [
        torch.nn.TransformerEncoderLayer(64, 4, 128, 0.0, "gelu", batch_first=True, norm_first=True) for _ in range(2)
    ]
    for weight in (weight for layer in layers for weight in layer.parameters()):
        weight += 0.05 * torch.randn_like(weight)
    states, padding = torch.randn(3, 20, 64), torch.rand(3, 20) < 0.3
    exact = layers[1](layers[0](states, src_key_padding_mask=padding), src_key_padding_mask=padding)
    rough = OnnxLayers(layers)(states, padding)
    assert torch.cosine_similarity(rough - states, exact - states, dim=-1)[~padding].min() > 0.998
    assert torch.equal(OnnxLayers(layers)(states[1:2], padding[1:2])[0], rough[1])
    assert not torch.equal(OnnxLayers(layers[::-1])(states, padding), rough)


def test_a_model_is_converted_once_wherever_it_lies(on_onnx, tiny_model_dir, tmp_path, caplog):
    moved = shutil.copytree(tiny_model_dir, tmp_path / "moved")
    with caplog.at_level(logging.INFO, "modeling_clio"):
        assert load_pipeline(moved, backend="auto", device="cpu").model.encoder.graph == on_onnx.model.encoder.graph
    assert "Converting" not in caplog.text


def test_an_export_brings_its_own_graph(exported, on_onnx):
    extract = load_pipeline(exported, backend="onnx")
    assert extract.model.encoder.graph.is_relative_to(exported)
    assert extract("Rebels shelled the town.") == on_onnx("Rebels shelled the town.") != []
    assert not any(b"site-packages" in file.read_bytes() for file in (exported / "onnx").iterdir())


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_files_may_be_links_as_in_the_hubs_cache(exported, on_onnx, tmp_path, link):
    expected = on_onnx("Rebels shelled the town.")
    (tmp_path / "blobs").mkdir()
    for number, file in enumerate(file for file in exported.rglob("*") if file.is_file()):
        name = tmp_path / "snapshot" / file.relative_to(exported)
        name.parent.mkdir(parents=True, exist_ok=True)
        getattr(name, link)(shutil.copy(file, tmp_path / "blobs" / str(number)))
    extract = load_pipeline(tmp_path / "snapshot", backend="onnx")
    assert extract.model.encoder.graph.is_relative_to(tmp_path)
    assert extract("Rebels shelled the town.") == expected != []


def test_the_graph_of_earlier_weights_is_not_used(exported, tmp_path):
    folder = shutil.copytree(exported, tmp_path / "retrained")
    weights = load_file(folder / "model.safetensors")
    weights["encoder.embeddings.word_embeddings.weight"] = weights["encoder.embeddings.word_embeddings.weight"] * 0
    save_file(weights, folder / "model.safetensors")
    texts = ["Rebels shelled the town.", "Police arrested two men."]
    first, second = load_pipeline(folder, backend="onnx", threshold=0)(texts)
    assert [event["score"] for event in first] == pytest.approx([event["score"] for event in second], abs=1e-3)


def test_the_pipeline_travels_to_other_processes(on_onnx):
    expected = on_onnx("Rebels shelled the town.")
    assert pickle.loads(pickle.dumps(on_onnx))("Rebels shelled the town.") == expected != []


def test_the_pipeline_saves_its_float_weights(on_onnx, tiny_model_dir, tmp_path):
    on_onnx.save_pretrained(tmp_path, max_shard_size="1GB")  # As `push_to_hub` calls it.
    torch.testing.assert_close(*(load_file(folder / "model.safetensors") for folder in (tmp_path, tiny_model_dir)))


def test_its_model_alone_says_which_back_end_saves_and_trains(on_onnx, training_documents, tmp_path):
    with pytest.raises(ClioError, match="backend torch"):
        on_onnx.model.save_pretrained(tmp_path)
    assert not list(tmp_path.glob("*.safetensors"))
    with pytest.raises(ClioError, match='backend="torch"'):
        ClioTrainer(on_onnx.model, processing_class=on_onnx.processor, train_dataset=training_documents)


def test_a_gpu_is_refused(tiny_model_dir):
    with pytest.raises(ClioError, match="runs on the CPU"):
        load_pipeline(tiny_model_dir, backend="onnx", device="cuda")


def test_without_the_extra_auto_takes_torch_and_onnx_says_what_to_install(tiny_model_dir, monkeypatch):
    monkeypatch.setattr("modeling_clio.opening.onnx_files.find_spec", lambda _: None)
    assert isinstance(load_pipeline(tiny_model_dir, backend="auto").model.encoder, BertModel)
    with pytest.raises(ClioError, match=r"\[onnx\]"):
        load_pipeline(tiny_model_dir, backend="onnx")
