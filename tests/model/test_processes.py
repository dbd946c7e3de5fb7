"""The pipeline in forked workers, and in a process group."""

import multiprocessing

import pytest
import torch

from modeling_clio import load_pipeline

TEXT = "Rebels shelled the town."


@pytest.fixture
def busy_threads():
    """As after any extraction with a real model: OpenMP's pool has been started."""
    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    torch.ones(200_000).exp()
    yield
    torch.set_num_threads(threads)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
@pytest.mark.parametrize("backend", ["torch", "onnx"])
def test_a_forked_worker_extracts(tiny_model_dir, busy_threads, backend):
    extract, context = load_pipeline(tiny_model_dir, backend=backend, device="cpu"), multiprocessing.get_context("fork")
    assert [event["type"] for event in extract(TEXT)] == ["Attack"]

    def work():
        torch.ones(200_000).exp()  # The tiny model's own steps may be too small to be shared among threads.
        assert [event["type"] for event in extract(TEXT)] == ["Attack"]

    worker = context.Process(target=work)
    worker.start()
    worker.join(60)
    status = worker.exitcode
    worker.kill()
    assert status == 0
    assert torch.get_num_threads() == 2


@pytest.fixture
def process_group():
    from torch.testing._internal.distributed.fake_pg import FakeStore

    torch.distributed.init_process_group("fake", rank=1, world_size=2, store=FakeStore())
    yield
    torch.distributed.destroy_process_group()


@pytest.mark.parametrize(
    ("device", "kind"), [("meta", "meta"), (torch.device("meta"), "meta"), ("cpu", "cpu"), (-1, "cpu")]
)
def test_the_device_counts_inside_a_process_group(tiny_model_dir, process_group, device, kind):
    extract = load_pipeline(tiny_model_dir, device=device, backend="torch")
    assert {extract.device.type, *(weight.device.type for weight in extract.model.parameters())} == {kind}
