"""A fault of percproof or of the machine is reported and exits 2, and the other results are kept."""

import json
from pathlib import Path

import pytest
from run import sample_jobs

from percproof.checking import deciding, gathering, pipeline
from percproof.cli import main
from percproof.run.runner import Job


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    def check(*words):
        status = main(["check", ".", "--format", "json", "--jobs", "1", *words])
        output = json.loads(capsys.readouterr().out)
        errors = [(p["path"], p["line"]) for p in output["problems"] if p["severity"] == "error"]
        return status, {result["path"]: result["verdict"] for result in output["results"]}, errors

    monkeypatch.chdir(tmp_path)
    Path("right.md").write_text("So $1 + 1 = 2$.\n")
    Path("wrong.md").write_text("\nSo $7 + 7 = 15$.\n")
    return check


def break_the_wrong_step(patch, function):
    def job(real, arguments, returns):
        is_hit = real is gathering.examine and "15" in repr(arguments[0])
        return Job(function, (), returns) if is_hit else Job(real, arguments, returns)

    patch.setattr(deciding, "Job", job)


@pytest.mark.parametrize("function", [sample_jobs.vanish, sample_jobs.divide])
def test_a_fault_in_a_worker(check, monkeypatch, function):
    with monkeypatch.context() as patch:
        break_the_wrong_step(patch, function)
        assert check() == (2, {"right.md": "proved", "wrong.md": "undecided"}, [("wrong.md", 2)])
        assert main(["explain", "wrong.md:2"]) == 2


def test_a_fault_changes_no_entry_of_a_baseline(check, monkeypatch):
    assert check("--write-baseline", "known.json")[0] == 0
    recorded = Path("known.json").read_text()
    break_the_wrong_step(monkeypatch, sample_jobs.divide)
    assert check("--write-baseline", "known.json", "--fail-on", "undecided")[0] == 2
    assert Path("known.json").read_text() == recorded


@pytest.mark.parametrize("stage", ["read_document", "_read", "_checked"])
def test_a_fault_outside_the_workers_costs_one_file(check, monkeypatch, stage):
    real = getattr(pipeline, stage)
    monkeypatch.setattr(pipeline, stage, lambda *given: 1 / 0 if "wrong.md" in repr(given[:2]) else real(*given))
    assert check() == (2, {"right.md": "proved"}, [("wrong.md", None)])
