"""Carries a trained model's heads over to a new schema."""

import logging
from pathlib import Path

import torch

from ..errors import ClioError, InputError
from ..model.modeling_clio import ClioForEventExtraction
from ..opening.locating import read_json

logger = logging.getLogger(__name__)

# The weights that have one row per type or role.
_ROWS = {
    "type_vectors.weight": "types",
    "head.type_corrections.weight": "types",
    "head.type_corrections.bias": "types",
    "head.type_readouts.weight": "types",
    "role_vectors.weight": "roles",
    "head.role_readouts.weight": "roles",
}
_ARCHITECTURE = ("mode", "role_encoding", "span_scheme", "type_vectors", "event_heads", "head_size", "trigger_size")


def transfer_described_head(source: ClioForEventExtraction, target: ClioForEventExtraction) -> None:
    if source.described_head is not None and target.described_head is not None:
        if source.config.described_size != target.config.described_size:
            raise ClioError(f"described_size must stay {source.config.described_size} to go on from this model")
        target.described_head.load_state_dict(source.described_head.state_dict())


@torch.no_grad()
def transfer_heads(source: ClioForEventExtraction, target: ClioForEventExtraction, mapping_file: str | None) -> None:
    """Copies the shared weights, and the rows of each type and role that `source` knows by name or by the mapping."""
    transfer_described_head(source, target)
    if target.head is None:
        return
    for setting in _ARCHITECTURE:
        if (known := getattr(source.config, setting)) != getattr(target.config, setting):
            raise ClioError(
                f"{setting} must stay {known} to go on from this model; start from a bare encoder to change it"
            )
    names = {
        "types": (target.config.event_types, source.config.event_types),
        "roles": (target.config.roles, source.config.roles),
    }
    mapping = _read_mapping(Path(mapping_file), names) if mapping_file else {}
    matches = {kind: _match(new, known, mapping.get(kind, {})) for kind, (new, known) in names.items()}
    for kind, rows in matches.items():
        logger.info(
            "%d of %d %s keep their weights; the others start from their names.", len(rows), len(names[kind][0]), kind
        )

    trained = dict(source.named_parameters())
    for name, weight in target.named_parameters():
        if name in _ROWS:
            rows = matches[_ROWS[name]]
            weight[list(rows)] = trained[name][list(rows.values())]
        elif not name.startswith(("encoder.", "graph.", "label_encoder.", "described_head.", "reader.")):
            weight.copy_(trained[name])


def _match(new: list[str], known: list[str], mapping: dict[str, str]) -> dict[int, int]:
    """The row of `known` for each row of `new` that has one. An exact name wins over one in other letter case."""
    rows = {name.casefold(): row for row, name in enumerate(known)} | {name: row for row, name in enumerate(known)}
    renamed = {name.casefold(): old for name, old in mapping.items()}
    wanted = [renamed.get(name.casefold(), name) for name in new]
    found = {row: rows.get(name, rows.get(name.casefold())) for row, name in enumerate(wanted)}
    return {row: old for row, old in found.items() if old is not None}


def _read_mapping(path: Path, names: dict[str, tuple[list[str], list[str]]]) -> dict[str, dict[str, str]]:
    mapping = read_json(path)
    if not all(kind in names and isinstance(part, dict) for kind, part in mapping.items()):
        raise InputError(path, None, 'expected {"types": {NEW: KNOWN}, "roles": {NEW: KNOWN}}')
    for kind, part in mapping.items():
        new, known = ({name.casefold() for name in side} for side in names[kind])
        for name, old in part.items():
            if name.casefold() not in new:
                raise InputError(path, None, f"{name!r} is not among the new schema's {kind}")
            if str(old).casefold() not in known:
                raise InputError(path, None, f"{old!r} is not among the model's {kind}; `clio schema` lists them")
    return mapping
