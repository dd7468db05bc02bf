import json

import pytest
from provers.theorems import stated, twin

from percproof.checking.certificates import recheck, render_certificates
from percproof.checking.certificates.writing import digest
from percproof.documents.reading import read_text
from percproof.engines import numeric
from percproof.engines.prover import prove
from percproof.evidence import Attempt, certify
from percproof.goals import Budget
from percproof.output.json_format import report_json
from percproof.results import CheckedFile, Report, Result

UNSATISFIABLE = "(declare-const x Real)\n(assert (< (* x x) 0.0))\n(check-sat)"


def result(name, verdict, certificate, witness=None):
    return Result(name, "notes.md", 1, 1, 1, 2, None, (0, 1), name, verdict, witness=witness, certificate=certificate)


def checked(name, goal):
    trial = numeric.trial(goal, Budget(cases=20))
    holds = trial.outcome == "holds"
    attempt = Attempt(0, trial, prove(goal, Budget()) if holds else None)
    return result(name, "proved" if holds else "refuted", certify(goal, attempt), trial.witness)


@pytest.fixture(scope="module")
def file():
    results = (
        checked("identity", twin("norm change", True)),
        checked("inequality", twin("cosine", True)),
        checked("slip", twin("norm change", False)),
        checked("closed", stated("rank([[1, 2], [2, 4]]) == 1")),
        result("theorem", "proved", {"kind": "smtlib", "scripts": [UNSATISFIABLE]}),
        result("computed", "proved", None),
        result("likely", "tested", None),
    )
    return CheckedFile(read_text("$x$", "notes.md"), results)


@pytest.fixture
def target(file, tmp_path):
    (tmp_path / "notes.md.certificates.json").write_text(render_certificates(file), encoding="utf-8")
    (tmp_path / "notes.md.report.json").write_text(json.dumps(report_json(Report((file,)))))
    return tmp_path / "notes.md.certificates.json"


def statuses(target):
    return {found.id: found.status for found in recheck(target.parent)}


def forge(target, name, change):
    """As someone would who knows the format: the digest is made to fit, and the report is taken away."""
    content = json.loads(target.read_text())
    entries = {entry["id"]: entry for entry in content["certificates"]}
    change(entries[name], entries)
    entries[name]["digest"] = digest(entries[name])
    target.write_text(json.dumps(content | {"certificates": [entries[name]]}))
    target.with_name("notes.md.report.json").unlink()


def test_each_kind_is_verified_or_named_as_cross_checked(target):
    verified = dict.fromkeys(["identity", "inequality", "slip", "closed"], "verified")
    assert statuses(target) == verified | dict.fromkeys(["theorem", "computed"], "cross-checked")


@pytest.mark.parametrize("field", ["id", "line", "text", "verdict", "method", "witness", "evidence", "digest", "extra"])
def test_a_change_to_any_field_is_found(target, field):
    content = json.loads(target.read_text())
    content["certificates"][0][field] = "changed"
    target.write_text(json.dumps(content))
    assert statuses(target)["identity"] == "invalid"


@pytest.mark.parametrize(("name", "field", "value"), [("slip", "verdict", "proved"), ("likely", "verdict", "proved")])
def test_a_change_to_the_report_is_found(target, name, field, value):
    report = target.with_name("notes.md.report.json")
    content = json.loads(report.read_text())
    next(entry for entry in content["results"] if entry["id"] == name)[field] = value
    report.write_text(json.dumps(content))
    assert statuses(target)[name] == "invalid"


def goal_from(other):
    return lambda entry, entries: entry["evidence"].update(goal=entries[other]["evidence"]["goal"])


def scripts(*texts):
    return lambda entry, _: entry["evidence"].update(scripts=list(texts))


FORGERIES = {
    "a proof of another goal": ("identity", goal_from("slip")),
    "a witness against a true goal": ("slip", goal_from("identity")),
    "exhaustion of a false goal": ("closed", goal_from("slip")),
    "another normal form": ("identity", lambda entry, _: entry["evidence"]["proof"].update(steps=["$0$"])),
    "a script for something else": ("inequality", lambda e, _: e["evidence"]["proof"].update(smtlib=[UNSATISFIABLE])),
    "other values on show": ("slip", lambda entry, _: entry["witness"].update(left="7777")),
    "the opposite verdict": ("slip", lambda entry, _: entry.update(verdict="proved")),
    "a satisfiable script": ("theorem", scripts(UNSATISFIABLE.replace("<", ">"))),
    "no script": ("theorem", scripts()),
    "a script that does more than assert": ("theorem", scripts("(set-option :verbosity 0)" + UNSATISFIABLE)),
    "an unknown kind": ("theorem", lambda entry, _: entry.update(evidence={"kind": "trust me"})),
    "a vast number": ("identity", lambda e, _: e["evidence"]["goal"].update(statement=["num", "1e999999999"])),
    "a tree with parts missing": ("identity", lambda e, _: e["evidence"]["goal"].update(statement=["rel", "="])),
    "a goal of the wrong type": ("identity", lambda entry, _: entry["evidence"].update(goal=[1])),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forgery_with_a_fitting_digest_is_found(target, forgery):
    name, change = FORGERIES[forgery]
    forge(target, name, change)
    assert statuses(target) == {name: "invalid"}


@pytest.mark.parametrize("content", [b"", b"\xff\xfe\x00", b"[]", b'{"schema": 2, "certificates": []}', b"[" * 100_000])
def test_a_damaged_file_is_one_invalid_result(target, content):
    target.write_bytes(content)
    assert statuses(target) == {"notes.md": "invalid"}


def test_missing_certificates_are_invalid(target):
    target.unlink()
    assert set(statuses(target).values()) == {"invalid"}
