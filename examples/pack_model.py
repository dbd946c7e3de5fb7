"""The last step of `make starter` and `make fast`: puts three runs' weights into the package, and writes the card."""

import json
import shutil
import sys
from pathlib import Path

from safetensors.torch import load_file, save

from modeling_clio.opening.locating import ADAPTER_FILE, DESCRIBED_FILE, READER_FILE, STARTER, read_json, shipped_folder
from modeling_clio.publishing.card import starter_card


def halved(run: Path) -> bytes:
    """Git keeps every copy, and these weights score the same in 16 bits."""
    return save({name: weight.half() for name, weight in load_file(run / ADAPTER_FILE).items()})


def main(name: str, rows: Path, described: Path, reader: Path) -> None:
    folder = shipped_folder(name)
    (folder / ADAPTER_FILE).write_bytes((rows / ADAPTER_FILE).read_bytes() if name == STARTER else halved(rows))
    (folder / DESCRIBED_FILE).write_bytes(halved(described))
    (folder / READER_FILE).write_bytes(halved(reader))
    shutil.copyfile(reader / "processor_config.json", folder / "processor_config.json")
    # The earlier reader's calibration serves until `benchmarks/cells.py --fit` has given a new one.
    earlier = read_json(folder / "config.json")
    kept = {name: earlier[name] for name in ("reader_calibration", "reader_alpha")}
    config = read_json(reader / "config.json") | kept
    (folder / "config.json").write_text(json.dumps(config, indent=2, sort_keys=True) + "\n", encoding="utf-8")
    Path("model_card.md").write_text(starter_card(), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1], *map(Path, sys.argv[2:]))
