"""Files of version 1 keep opening. Those in stored/ were written by the release at c3032a7: never write them again."""

import json
import shutil
from pathlib import Path

import pytest

from percproof.checking.certificates import recheck
from percproof.checking.certificates.writing import digest
from percproof.cli import main

STORED = Path(__file__).with_name("stored")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))
    return Path.cwd()


def test_its_certificates_are_verified_against_its_report():
    assert [found.status for found in recheck(STORED)] == ["verified"] * 8


def test_one_whose_evidence_is_for_another_step_is_not(folder):
    file = folder / "notes.md.certificates.json"
    content = json.loads(file.read_text("utf-8"))
    first, second, *_ = (entry for entry in content["certificates"] if entry["verdict"] == "refuted")
    first["evidence"] = second["evidence"]
    first["digest"] = digest(first)
    file.write_text(json.dumps(content), "utf-8")
    assert [found.id for found in recheck(folder) if found.status == "invalid"] == [first["id"]]


def test_its_baseline_excuses_its_findings_and_no_other(folder):
    arguments = ["check", "notes.md", "--baseline", "baseline.json", "--jobs", "1"]
    assert main(arguments) == 0
    with open("notes.md", "a", encoding="utf-8") as notes:
        notes.write("\nHence $6 \\cdot 9 = 42$.\n")
    assert main(arguments) == 1


def test_a_reader_of_its_json_finds_each_field_with_the_same_type(folder, capsys):
    main(["check", "notes.md", "--format", "json", "--jobs", "1"])
    old, new = json.loads(Path("notes.md.report.json").read_text("utf-8")), json.loads(capsys.readouterr().out)
    assert new["schema"] == old["schema"]
    assert [result["id"] for result in new["results"]] == [result["id"] for result in old["results"]]
    assert not missing(old, new)
    assert missing(old, new | {"results": [{"line": "3"}]})


def missing(old, new, path=""):
    """Where the new value lacks a field of the old, or has another type. Either may be null."""
    if old is None or new is None or path.endswith(".witness.values"):
        return []
    if type(old) is not type(new):
        return [path]
    if isinstance(old, list):
        return [found for pair in zip(old, new, strict=False) for found in missing(*pair, path)]
    if isinstance(old, dict):
        return [found for key in old for found in missing(old[key], new.get(key, ...), f"{path}.{key}")]
    return []
