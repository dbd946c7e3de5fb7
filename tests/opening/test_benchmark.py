"""The speed benchmark's contestants, on tiny models. Their timings are not judged here."""

import pytest
import torch
from torch.nn.modules.module import register_module_forward_hook
from transformers import AutoTokenizer, BertForTokenClassification, BertModel

from benchmarks import contestants
from modeling_clio.opening.onnx_encoder import OnnxEncoder

pytestmark = pytest.mark.slow


def test_the_baseline_is_timed_on_both_runtimes(tiny_encoder_dir, training_documents, tmp_path, monkeypatch):
    BertForTokenClassification.from_pretrained(tiny_encoder_dir).save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(tiny_encoder_dir).save_pretrained(tmp_path)
    monkeypatch.setattr(contestants, "BASELINE", str(tmp_path))
    contestants.convert_baseline(tmp_path / "baseline.onnx")

    # A clock that only the encoders move: by a price for each batch, and one for each row beyond the third.
    clock, vectors = [0], {BertModel: [], OnnxEncoder: []}
    monkeypatch.setattr(contestants, "perf_counter", lambda: clock[0])

    def charge(module, _, output):
        for kind in (kind for kind in vectors if isinstance(module, kind)):
            vectors[kind].append(output[0])
            clock[0] += (100 if kind is BertModel else 10) + 60 * max(len(output[0]) - 3, 0)

    with register_module_forward_hook(charge):
        on_torch, on_onnx = (
            contestants.time_baseline(training_documents, graph) for graph in (None, tmp_path / "baseline.onnx")
        )
    # Six texts, in batches of 1, 2, 4 and 8, cost 600, 300, 260 and 280 on torch, and 60, 30, 80 and 190 on ONNX.
    assert (on_torch["seconds"], on_torch["batch_size"]) == (260, 4)
    assert (on_onnx["seconds"], on_onnx["batch_size"]) == (30, 2)
    assert torch.cosine_similarity(vectors[BertModel][0], vectors[OnnxEncoder][0], dim=-1).min() > 0.99


@pytest.mark.parametrize("backend", ["torch", "onnx"])
def test_the_benchmark_scores_what_it_times(backend, tiny_model_dir, training_documents):
    figures = contestants.time_clio(training_documents, str(tiny_model_dir), backend)

    assert figures["ed_f1"] == 1  # The model has learnt these documents by heart.
    assert figures["encoder_seconds"] > 0
