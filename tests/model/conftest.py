import pytest
import torch
from tokenizers.pre_tokenizers import ByteLevel
from transformers import AutoModel, AutoTokenizer, RobertaTokenizer

from modeling_clio import ClioConfig, ClioForEventExtraction, ClioProcessor, EventExtractionPipeline, load_pipeline


@pytest.fixture(scope="session")
def tokenizer(tiny_encoder_dir):
    return AutoTokenizer.from_pretrained(tiny_encoder_dir)


@pytest.fixture(scope="session")
def byte_tokenizer():
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet())]
    return RobertaTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}, merges=[])


@pytest.fixture(scope="session")
def paper_settings():
    return {
        "mode": "per_type",
        "role_encoding": "joint",
        "span_scheme": "runs",
        "norm_weighting": True,
        "type_vectors": False,
    }


@pytest.fixture(scope="session")
def fresh(tiny_encoder_dir, tokenizer, schema):
    """Builds an untrained model on a live encoder, and its processor."""

    def build(**settings):
        torch.manual_seed(0)
        encoder = AutoModel.from_pretrained(tiny_encoder_dir, add_pooling_layer=False)
        config = ClioConfig(encoder_config=encoder.config, **{"schema": schema, "head_size": 8, **settings})
        role_names = config.roles if config.role_encoding == "joint" else None
        return ClioForEventExtraction(config, encoder).eval(), ClioProcessor(tokenizer, 24, 8, role_names)

    return build


@pytest.fixture(scope="session")
def untrained(fresh, paper_settings):
    """A pipeline for each mode."""
    built = {"per_trigger": fresh(), "per_type": fresh(**paper_settings)}
    return {
        mode: EventExtractionPipeline(model=model, processor=processor, device="cpu")
        for mode, (model, processor) in built.items()
    }


@pytest.fixture(scope="session")
def extract(tiny_model_dir):
    return load_pipeline(tiny_model_dir, device="cpu", backend="torch")
