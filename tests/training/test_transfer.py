"""Starting from a trained model, with its schema or another."""

import json

import pytest
import torch

from modeling_clio import ClioError, load_pipeline
from modeling_clio.training.arguments import ModelArguments
from modeling_clio.training.building import build_model

MIXED = "Gunmen arrested a sniper in the bank and Petra raided Lyon while two pirates murdered soldiers."


@pytest.fixture(scope="module")
def source(tiny_model_dir):
    return load_pipeline(tiny_model_dir, device="cpu", backend="torch")


@pytest.fixture
def start(tiny_model_dir, tmp_path):
    def build(schema, mapping=None, **settings):
        if mapping is not None:
            settings["label_mapping"] = str(tmp_path / "mapping.json")
            (tmp_path / "mapping.json").write_text(mapping if isinstance(mapping, str) else json.dumps(mapping))
        return build_model(ModelArguments(str(tiny_model_dir), **settings), schema)[0]

    return build


def type_weights(model, name):
    row, corrections = model.config.event_types.index(name), model.head.type_corrections
    return torch.cat([model.type_vectors.weight[row], corrections.weight[row], corrections.bias[row, None]])


def role_weights(model, name):
    row = model.config.roles.index(name)
    return torch.cat([model.role_vectors.weight[row], model.head.role_readouts.weight[row]])


@pytest.mark.parametrize("lora_rank", [0, 2])
def test_with_the_same_schema_and_no_steps_the_events_are_the_sources(
    train, source, tiny_model_dir, training_documents, tmp_path, lora_rank
):
    trainer = train(model_name_or_path=tiny_model_dir, max_steps=-1, num_train_epochs=0, lora_rank=lora_rank)
    texts = [MIXED, *(document["text"] for document in training_documents)]
    assert trainer.state.global_step == 0
    assert load_pipeline(tmp_path / "run", device="cpu", backend="torch")(texts) == source(texts)


def test_known_names_keep_their_weights_in_any_order_and_letter_case(start, source):
    model = start({"die": ["VICTIM", "Place"], "Wedding": ["Bride"], "ATTACK": ["target"]})
    for new, known in [("die", "Die"), ("ATTACK", "Attack")]:
        assert torch.equal(type_weights(model, new), type_weights(source.model, known))
    for new, known in [("VICTIM", "Victim"), ("Place", "Place"), ("target", "Target")]:
        assert torch.equal(role_weights(model, new), role_weights(source.model, known))
    for part in ("encoder", "head.context", "head.attention", "head.trigger_scorer"):
        trained = source.model.get_submodule(part).state_dict()
        torch.testing.assert_close(model.get_submodule(part).state_dict(), trained, atol=0, rtol=0)


def test_a_mapping_file_renames_and_wins_over_a_shared_name(start, source):
    mapping = {"types": {"Raid": "attack", "Die": "Arrest"}, "roles": {"raider": "Attacker", "Ally": "Attacker"}}
    model = start({"Raid": ["Raider", "Ally"], "Die": ["Victim"]}, mapping)
    for new, known in [("Raid", "Attack"), ("Die", "Arrest")]:
        assert torch.equal(type_weights(model, new), type_weights(source.model, known))
    for new, known in [("Raider", "Attacker"), ("Ally", "Attacker"), ("Victim", "Victim")]:
        assert torch.equal(role_weights(model, new), role_weights(source.model, known))


def test_new_types_and_roles_start_from_their_names(start):
    model = start({"BankRaid": ["Van_Driver", "Tanker"], "bank.raid.unspecified": ["van driver"], "Weather": []})
    assert torch.allclose(type_weights(model, "BankRaid"), type_weights(model, "bank.raid.unspecified"), atol=1e-5)
    assert torch.allclose(role_weights(model, "Van_Driver"), role_weights(model, "van driver"), atol=1e-5)
    assert torch.dist(type_weights(model, "BankRaid"), type_weights(model, "Weather")) > 1
    assert torch.dist(role_weights(model, "Van_Driver"), role_weights(model, "Tanker")) > 1


def test_a_single_new_name_still_has_a_direction(start):
    model = start({"Weather": ["Week"]})
    assert type_weights(model, "Weather").norm().item() == pytest.approx(32**0.5, rel=0.01)


def test_attention_dropout_reaches_a_trained_models_encoder(start, source, schema):
    encoder = start(schema, attention_dropout=0.5).encoder
    ids = torch.arange(5, 15)[None]
    assert not torch.equal(encoder.train()(ids)[0], encoder(ids)[0])
    torch.testing.assert_close(encoder.eval()(ids)[0], source.model.encoder(ids)[0])


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [
        ('{\n"types": ', "mapping.json:2: not valid JSON"),
        ({"Raid": "Attack"}, 'expected {"types"'),
        ({"types": {"Rade": "Attack"}}, "'Rade' is not among the new schema's types"),
        ({"roles": {"Raider": "Bomber"}}, "'Bomber' is not among the model's roles"),
    ],
    ids=["broken", "flat", "unknown new name", "unknown known name"],
)
def test_a_bad_mapping_is_refused(start, mapping, cause):
    with pytest.raises(ClioError, match=cause):
        start({"Raid": ["Raider"]}, mapping)


def test_the_architecture_cannot_change(start, schema):
    with pytest.raises(ClioError, match="mode must stay per_trigger"):
        start(schema, mode="per_type")
