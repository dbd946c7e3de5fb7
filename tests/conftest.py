"""A small corpus, an encoder of a few thousand weights, and one model trained on them per test run."""

import json
import os
import re
import string
import tempfile

import pytest

# Converted models stay out of the developer's own cache. huggingface_hub reads this once, on import.
_ASSETS = tempfile.TemporaryDirectory(prefix="clio-test-assets-")
os.environ["HF_ASSETS_CACHE"] = _ASSETS.name

SCHEMA = {
    "Attack": ["Attacker", "Target", "Place"],
    "Arrest": ["Jailer", "Detainee", "Place"],
    "Die": ["Victim", "Killer"],
    "Transport": ["Transporter", "Passenger", "Vehicle", "Origin"],
}

# Each event is (type, trigger, {role: argument or arguments}). Every phrase occurs once in its text.
CORPUS = [
    ("Rebels shelled the town.", [("Attack", "shelled", {"Attacker": "Rebels", "Target": "town"})]),
    (
        "Police arrested two men in Lyon after gunmen stormed a bank.",
        [
            ("Arrest", "arrested", {"Jailer": "Police", "Detainee": "two men", "Place": "Lyon"}),
            ("Attack", "stormed", {"Attacker": "gunmen", "Target": "bank"}),
        ],
    ),
    (  # Nested arguments, and one word in two roles
        "Mara drove a Kestrel van north.",
        [
            (
                "Transport",
                "drove",
                {"Transporter": "Mara", "Passenger": "Mara", "Vehicle": "Kestrel van", "Origin": "van"},
            )
        ],
    ),
    (  # Two events of one type, and a trigger of two words
        "Pirates raided a tanker while soldiers blew up a bridge.",
        [
            ("Attack", "raided", {"Attacker": "Pirates", "Target": "tanker"}),
            ("Attack", "blew up", {"Attacker": "soldiers", "Target": "bridge"}),
        ],
    ),
    (  # One trigger with two types, and two arguments in one role
        "A sniper murdered Ivo and Petra.",
        [
            ("Attack", "murdered", {"Attacker": "sniper", "Target": ["Ivo", "Petra"]}),
            ("Die", "murdered", {"Killer": "sniper", "Victim": ["Ivo", "Petra"]}),
        ],
    ),
    ("The weather stayed mild all week.", []),
]


def _span(text, phrase):
    (match,) = re.finditer(re.escape(phrase), text)
    return {"text": phrase, "start": match.start(), "end": match.end()}


def _document(name, text, *events, **fields):
    """From events in the form of CORPUS. A trigger may be None."""
    events = [
        {
            "type": event_type,
            "trigger": trigger and _span(text, trigger),
            "arguments": [
                {"role": role, **_span(text, phrase)}
                for role, phrases in arguments.items()
                for phrase in ([phrases] if isinstance(phrases, str) else phrases)
            ],
        }
        for event_type, trigger, arguments in events
    ]
    return {"id": name, "text": text, "events": events, **fields}


@pytest.fixture(scope="session")
def span_in():
    return _span


@pytest.fixture(scope="session")
def make_document():
    return _document


@pytest.fixture
def write_lines(tmp_path):
    """Writes records as a JSON Lines file, and returns its path as a string."""

    def write(name, records):
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        return str(tmp_path / name)

    return write


@pytest.fixture(scope="session")
def schema():
    return SCHEMA


@pytest.fixture(scope="session")
def training_documents():
    return [_document(f"d{number}", text, *events) for number, (text, events) in enumerate(CORPUS)]


@pytest.fixture(scope="session")
def training_file(training_documents, tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "train.jsonl"
    path.write_text("".join(json.dumps(document) + "\n" for document in training_documents))
    return path


@pytest.fixture(scope="session")
def tiny_encoder_dir(tmp_path_factory):
    """A random BERT without dropout. It knows the corpus's words, and spells other ones letter by letter."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    known = " ".join([*(text for text, _ in CORPUS), *SCHEMA, *(role for roles in SCHEMA.values() for role in roles)])
    characters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *re.findall(r"\w+", known.lower())]
    pieces += [*characters, *string.punctuation, *(f"##{character}" for character in characters)]
    vocabulary = {piece: index for index, piece in enumerate(dict.fromkeys(pieces))}
    folder = tmp_path_factory.mktemp("encoder")
    BertTokenizer(vocab=vocabulary, model_max_length=160).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=160,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_recipe(tiny_encoder_dir, training_file, tmp_path_factory):
    """Overfits the corpus in a few seconds."""
    settings = {
        "model_name_or_path": str(tiny_encoder_dir),
        "train_file": str(training_file),
        "validation_file": str(training_file),
        "head_size": 32,
        "head_dropout": 0.0,
        "window_size": 48,
        "window_overlap": 16,
        "max_steps": 120,
        "per_device_train_batch_size": 6,
        "learning_rate": 3e-3,
        "head_learning_rate": 2e-2,
        "save_strategy": "no",
        "use_cpu": True,
        "bf16": False,
        "disable_tqdm": True,
    }
    path = tmp_path_factory.mktemp("recipe") / "tiny.yaml"
    path.write_text(json.dumps(settings))
    return path


@pytest.fixture(scope="session")
def tiny_model_dir(tiny_recipe, tmp_path_factory):
    from modeling_clio.training.recipes import load_recipe
    from modeling_clio.training.run import run_recipe

    folder = tmp_path_factory.mktemp("model")
    run_recipe(load_recipe(str(tiny_recipe), ["--output_dir", str(folder)]))
    return folder


@pytest.fixture(scope="session")
def table_schema():
    return {"Raid": {"per": "document", "roles": {"Attacker": "gunmen", "Target": "a bank"}}}


@pytest.fixture(scope="session")
def tiny_reader_dir(tiny_model_dir, tiny_encoder_dir, tmp_path_factory):
    """The tiny model, with an untrained head for schemas and an untrained reader."""
    from transformers import set_seed

    from modeling_clio import ModelArguments, build_model

    set_seed(0)
    folder, encoder = tmp_path_factory.mktemp("reader"), str(tiny_encoder_dir)
    parts = {"label_encoder": encoder, "described_size": 32, "reader_encoder": encoder, "passage_size": 64}
    for part in build_model(ModelArguments(str(tiny_model_dir), freeze_encoder=True, **parts), SCHEMA):
        part.save_pretrained(folder)
    return folder
