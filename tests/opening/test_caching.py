import json

from modeling_clio.opening.caching import cached


def fetch(key, made):
    def write(folder):
        made.append(folder)
        (folder / "value.json").write_text(json.dumps(key))

    return cached("tests", key, write, lambda folder: (folder, json.loads((folder / "value.json").read_text())))


def test_each_key_is_made_once():
    made = []
    assert [fetch(key, made)[1] for key in ("a", "b", "a")] == ["a", "b", "a"] and len(made) == 2


def test_a_damaged_entry_is_passed_over_and_then_made_again():
    folder, _ = fetch("damaged", [])
    (folder / "value.json").write_text('"dam')
    assert fetch("damaged", []) is None
    assert fetch("damaged", []) == (folder, "damaged")


def test_a_cache_that_cannot_be_written_is_no_fault(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr("huggingface_hub.utils._cache_assets.HF_ASSETS_CACHE", str(tmp_path / "file"))
    assert fetch("blocked", []) is None
