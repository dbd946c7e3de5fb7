"""A window's scores do not depend on what else is in its batch, whatever the encoder."""

import pytest
import torch
import transformers
from transformers import AutoConfig, AutoModel

from modeling_clio import ClioConfig, ClioForEventExtraction, ClioProcessor, EventExtractionPipeline, load_pipeline
from modeling_clio.training.arguments import ModelArguments
from modeling_clio.training.building import build_model
from modeling_clio.training.checkpoints import save_model_folder

TEXTS = ["Mara drove north.", "Police arrested two men in Lyon.", "Rebels shelled"]
SMALL = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}


@torch.no_grad()
def scores_by_text(model, processor, texts):
    encoded = [processor.encode(text).pieces for text in texts]
    batch = processor.collate(encoded)
    per_trigger = model.config.mode == "per_trigger"
    if per_trigger:
        batch["mention_rows"] = torch.tensor([(row, type_id, 1, 2) for row in range(len(texts)) for type_id in (0, 3)])
    else:
        batch["trigger_mask"] = batch["word_positions"] == batch["word_positions"][:, 1:2]
    output = model(**batch)
    arguments = output.argument_logits.unflatten(0, (len(texts), -1))
    found = {}
    for row, (text, words) in enumerate(zip(texts, encoded, strict=True)):
        found[text] = {"arguments": arguments[row, :, : len(words)], "types": output.type_logits[row]}
        if per_trigger:
            found[text]["types"] = output.type_logits[row, : len(words)]
            found[text]["triggers"] = output.trigger_logits[row, : len(words)]
    return found


def assert_batching_changes_nothing(model, processor):
    # A new encoder attends so weakly that attending to the padding would hardly show.
    with torch.no_grad():
        for weight in model.encoder.parameters():
            weight.add_(0.1 * torch.randn_like(weight))
    alone = {text: scores_by_text(model, processor, [text])[text] for text in TEXTS}
    for order in (TEXTS, TEXTS[::-1]):
        torch.testing.assert_close(scores_by_text(model, processor, order), alone, atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"role_encoding": "joint", "span_scheme": "runs", "norm_weighting": True, "type_vectors": False},
        {"mode": "per_type"},
        {"mode": "per_type", "role_encoding": "joint", "norm_weighting": True, "trigger_weighting": True},
    ],
    ids=["per trigger", "per trigger with the paper's parts", "per type", "RAMS"],
)
def test_padding_and_order_change_nothing_on_a_live_encoder(fresh, settings):
    assert_batching_changes_nothing(*fresh(**settings))


@pytest.mark.parametrize("mode", ["per_trigger", "per_type"])
def test_padding_and_order_change_nothing_on_a_model_built_from_its_config(tiny_encoder_dir, tokenizer, schema, mode):
    torch.manual_seed(0)
    live = AutoModel.from_pretrained(tiny_encoder_dir)
    attention = live.config._attn_implementation
    model = ClioForEventExtraction(ClioConfig(encoder_config=live.config, schema=schema, mode=mode, head_size=8))
    assert_batching_changes_nothing(model.eval(), ClioProcessor(tokenizer))
    assert live.config._attn_implementation == attention


def test_building_on_an_encoder_keeps_its_weights(fresh, tiny_encoder_dir):
    pretrained = AutoModel.from_pretrained(tiny_encoder_dir, add_pooling_layer=False)
    torch.testing.assert_close(fresh()[0].encoder.state_dict(), pretrained.state_dict(), atol=0, rtol=0)


@pytest.mark.parametrize("mode", ["per_trigger", "per_type"])
@pytest.mark.parametrize("family", ["roberta", "distilbert", "modernbert", "deberta-v2"])
def test_other_encoder_families_fill_their_windows_learn_and_reload(
    tokenizer, byte_tokenizer, schema, paper_settings, tmp_path, family, mode
):
    own_tokenizer, settings = {
        "roberta": (byte_tokenizer, {**SMALL, "type_vocab_size": 1}),
        "distilbert": (
            transformers.DistilBertTokenizer(vocab=tokenizer.get_vocab()),
            {"dim": 16, "n_layers": 1, "n_heads": 2, "hidden_dim": 16},
        ),
        "modernbert": (
            byte_tokenizer,
            {**SMALL, "num_hidden_layers": 2, "local_attention": 8, "bos_token_id": 0, "eos_token_id": 2},
        ),
        "deberta-v2": (tokenizer, {**SMALL, "relative_attention": True, "pos_att_type": ["p2c", "c2p"]}),
    }[family]
    torch.manual_seed(0)
    sizes = {"vocab_size": len(own_tokenizer), "max_position_embeddings": 160}
    config = AutoConfig.for_model(family, pad_token_id=own_tokenizer.pad_token_id, **sizes, **settings)
    AutoModel.from_config(config).save_pretrained(tmp_path / "encoder")
    own_tokenizer.save_pretrained(tmp_path / "encoder")
    chosen = paper_settings if mode == "per_type" else {"lora_rank": 2}
    arguments = ModelArguments(str(tmp_path / "encoder"), window_size=0, head_size=8, **chosen)
    model, processor = build_model(arguments, schema)

    assert_batching_changes_nothing(model.eval(), processor)

    inputs = processor(". " * 200)
    assert inputs["input_ids"].shape[1] >= 158
    labels = {"type_labels": torch.ones(len(inputs["input_ids"]), len(schema))}
    labels = labels if mode == "per_type" else {"mention_rows": torch.tensor([(0, 0, 1, 2)])}
    model.train()(**inputs, **labels, argument_spans=torch.tensor([(0, 0, 0, 1)])).loss.backward()
    gradients = [weight.grad for weight in model.parameters() if weight.requires_grad]
    assert all(gradient is not None and gradient.isfinite().all() for gradient in gradients)

    save_model_folder(model, processor, tmp_path / "model")
    reloaded = load_pipeline(tmp_path / "model", device="cpu", backend="torch")
    torch.testing.assert_close(
        scores_by_text(reloaded.model, reloaded.processor, TEXTS),
        scores_by_text(model.eval(), processor, TEXTS),
        atol=1e-4,
        rtol=0,
    )
    assert EventExtractionPipeline(model=model, processor=processor, device="cpu")(TEXTS[0], threshold=0)
