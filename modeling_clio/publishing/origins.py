"""Where a model came from, in words that may be published: Hub ids and plain names, never a local path."""

import json
import re
import shlex
from importlib.resources import files
from pathlib import Path, PureWindowsPath

import yaml

from ..opening.locating import FAST, STARTER, read_json
from .summary import Config, report_of

CORPORA = ("wikievents", "rams", "ge11")
SHIPPED_ENCODERS = {STARTER: "deepset/roberta-base-squad2", FAST: "deepset/tinyroberta-squad2"}

_HUB_ID = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)


def hub_encoder(config: Config) -> str | None:
    """The Hub id of the encoder under the model, or None if it came from a folder."""
    # A model that went on from another CLIO model has no `base_encoder`, but its encoder's config keeps the name.
    name = config.get("base_encoder") or config.get("encoder_config", {}).get("_name_or_path")
    if not name or _is_local(name):
        return SHIPPED_ENCODERS.get(base_model(config) or "")
    # A relative path can look like a Hub id, but training reports a folder by its last part alone.
    return None if "/" in name and report_of(config).get("base_model") == _last_part(name) else name


def base_model(config: Config) -> str | None:
    """What training started from: `starter`, a Hub id, or a folder's own name."""
    name = report_of(config).get("base_model")
    return name and public_name(name)


def training_command(config: Config) -> str | None:
    """The recipe, with the flags that the config shows to have differed from it."""
    report = report_of(config)
    if not report.get("recipe"):
        return None
    shipped = files("modeling_clio.configuration") / "recipes" / f"{report['recipe']}.yaml"
    recipe = yaml.safe_load(shipped.read_bytes()) if shipped.is_file() else {}
    used = {
        "dataset" if report.get("dataset") in CORPORA else "train_file": report.get("dataset"),
        "model_name_or_path": base_model(config),
        "lora_rank": config.get("lora_rank", 0),
        "given": report.get("given"),
    }
    words = ["clio", "train", report["recipe"] if recipe else f"{report['recipe']}.yaml"]
    for name, value in used.items():
        if value is not None and value != recipe.get(name, 0):
            words += [f"--{name}", str(value)]
    return shlex.join(words)


def remove_local_paths(folder: Path) -> None:
    """Rewrites a saved model's settings without the paths that its encoders and tokenizer were loaded from."""
    config = read_json(folder / "config.json")
    encoder = hub_encoder(config)
    if report := report_of(config):
        for run in (report, report.get("described") or {}):
            if run.get("base_model"):
                run["base_model"] = public_name(run["base_model"])
    if config.get("base_encoder") != encoder:
        config["base_encoder"] = None
    config["encoder_config"]["_name_or_path"] = encoder or ""
    # Further training keeps the head that reads schemas only while `label_encoder` names something.
    for name, part in (("label_encoder", "label_encoder_config"), ("reader_encoder", "reader_config")):
        for settings, key in ((config, name), (config.get(part) or {}, "_name_or_path")):
            if settings.get(key):
                settings[key] = public_name(settings[key]) or "folder"
    config.pop("_name_or_path", None)
    _write_json(folder / "config.json", config)

    tokenizer = read_json(folder / "tokenizer_config.json")
    paths = [key for key, value in tokenizer.items() if key.endswith(("_file", "_path")) and isinstance(value, str)]
    _write_json(folder / "tokenizer_config.json", {key: tokenizer[key] for key in tokenizer if key not in paths})


def public_name(name: str) -> str:
    return _last_part(name) if _is_local(name) else name


def _is_local(name: str) -> bool:
    return not _HUB_ID.fullmatch(name) or ("/" in name and Path(name).is_dir())


def _last_part(path: str) -> str:
    return PureWindowsPath(path).name  # It splits at both kinds of slash.


def _write_json(path: Path, settings: Config) -> None:
    path.write_text(json.dumps(settings, indent=2, sort_keys=True) + "\n", encoding="utf-8")
