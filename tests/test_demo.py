"""The bundled notes, checked once: their known errors, and the reports that are stored for them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

REPORTS = Path(__file__).parent.parent / "reports"


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    subprocess.run([sys.executable, "-m", "percproof", "demo", "--report", "out"], cwd=folder, check=True)
    return folder / "out"


def results(folder, name):
    return json.loads((folder / f"{name}.md.report.json").read_text(encoding="utf-8"))["results"]


def only(found, text):
    [result] = [r for r in found if text in r["text"] and r["source"] == "text" and r["verdict"] != "given"]
    return result


@pytest.mark.parametrize("name", ["perceptron", "svm"])
def test_the_stored_reports_are_not_stale(fresh, name):
    now, stored = ([(r["id"], r["text"], r["verdict"]) for r in results(folder, name)] for folder in (fresh, REPORTS))
    assert now == stored, "run `make reports`"


def test_phi_is_refuted_with_its_fix_and_takes_the_blame_for_what_follows(fresh):
    found = results(fresh, "perceptron")
    phi = only(found, r"\Phi(z) =")
    assert phi["verdict"] == "refuted"
    assert r"\frac{z}{\sqrt{2}}" in phi["fix"]["corrected"]
    assert [r["verdict"] for r in found if r["caused_by"] == phi["id"]] == ["qualified", "qualified"]


def test_the_doubted_sum_is_right_but_no_minimum(fresh):
    found = results(fresh, "perceptron")
    [doubted] = [result for result in found if result["doubted"]]
    [theorem] = [result for result in found if result["claim"] == "xor-limit-cost-three"]
    assert doubted["verdict"] == "proved"
    assert 0 <= doubted["line"] - theorem["line"] < 20
    assert "no minimum" in theorem["message"]


def test_a_wrong_rate_of_growth_gets_a_fix_and_a_plain_reason(fresh):
    [rate] = [r for r in results(fresh, "perceptron") if r["verdict"] == "refuted" and r"\sim" in r["text"]]
    assert "stays bounded" in rate["message"]
    assert rate["fix"]["corrected"].endswith(r"\sim 1")


def test_a_batch_update_can_raise_the_average_error(fresh):
    descent = only([r for r in results(fresh, "perceptron") if r["text"].endswith("<0")], r"\Delta\langle E\rangle")
    assert descent["verdict"] == "qualified"
    assert float(descent["witness"]["left"]) > 0


def test_the_convergence_bound_is_proved_from_earlier_steps(fresh):
    bound = only(results(fresh, "perceptron"), r"M\leq N")
    assert bound["verdict"] == "proved"
    assert bound["rests_on"]


def test_every_certificate_holds(fresh):
    run = subprocess.run([sys.executable, "-m", "percproof", "recheck", fresh], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
