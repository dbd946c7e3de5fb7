"""A run of the local page, on a real pipeline."""

from concurrent.futures import CancelledError

import pytest

from modeling_clio import load_pipeline
from modeling_clio.display.local.runs import Run
from modeling_clio.display.local.uploads import from_lines

DOCUMENT = {"id": "a", "text": "Rebels shelled the town. " * 100}


def test_a_run_finds_what_the_pipeline_finds_and_can_stop_within_a_document(tiny_model_dir):
    pipe, seen = load_pipeline(tiny_model_dir, batch_tokens=100), []
    expected = pipe(DOCUMENT)
    run = Run(pipe, [DOCUMENT], {})
    pipe.model.encoder.register_forward_hook(lambda *_: seen.append(run.progress))
    assert from_lines(run.finish().documents) == [{**DOCUMENT, "events": expected}]
    assert seen == sorted(set(seen)) and seen[0] == 0 and 0.8 < seen[-1] < 1

    seen.clear()
    run = Run(pipe, [DOCUMENT], {})
    pipe.model.encoder.register_forward_hook(lambda *_: setattr(run, "stopped", True))
    with pytest.raises(CancelledError):
        run.finish()
    assert len(seen) == 1
