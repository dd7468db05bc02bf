import json
import re
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import jsonschema
import pytest
from frontends.handmade import HOSTILE, every_verdict, report, step

from percproof.documents.model import Position, Problem
from percproof.documents.reading import read_text
from percproof.outcome import Outcome
from percproof.output import github, json_format, junit, sarif

HOSTILE_PATH = 'my notes/a,b:c%20#?<&">\né.md'
PROBLEMS = [Problem("gone.md", "no such file"), Problem("notes.md", HOSTILE, "warning", Position(2, 3))]


def hostile(**options):
    return Outcome(every_verdict(HOSTILE_PATH, HOSTILE, PROBLEMS), **options)


def in_notebook():
    cells = [{"cell_type": "markdown", "source": source} for source in ("Intro", "One\n$1 = 2$")]
    document = read_text(json.dumps({"cells": cells}), "a.ipynb", "notebook")
    return Outcome(report(document, step(document, "1 = 2")))


def test_json_has_the_contracts_fields_and_keeps_text_intact():
    printed = json_format.render(hostile())
    data = json.loads(printed)
    refuted = data["results"][3]
    contract = "path line end_line cell text verdict method message source claim assumptions rests_on caused_by"
    assert data["schema"] == 1
    assert all({*contract.split(), "witness", "fix"} <= result.keys() for result in data["results"])
    assert (refuted["path"], refuted["message"], refuted["line"], refuted["column"]) == (HOSTILE_PATH, HOSTILE, 3, 5)
    assert refuted["fix"]["edit"] == {"line": 3, "column": 15, "old": "x + 1", "new": "x^2 + 2x + 1"}
    assert [problem["line"] for problem in data["problems"]] == [None, 2]
    assert printed.replace("\n", "").isprintable()


def test_junit_has_a_case_for_each_claim_and_true_totals():
    root = ElementTree.fromstring(junit.render(hostile()).encode())
    outcomes = [[child.tag for child in case] for case in root.iter("testcase")]
    assert outcomes == [[], ["skipped"], ["failure"], ["skipped"], ["skipped"], [], ["error"]]
    assert [root.get(name) for name in ("tests", "failures", "errors")] == ["7", "1", "1"]
    assert [root[0].get(name) for name in ("tests", "failures", "errors", "skipped")] == ["6", "1", "0", "3"]
    assert '<b a="1">&amp;]]>' in root.find(".//failure").text
    assert len({case.get("name") for case in root.iter("testcase")}) == 7


def test_junit_follows_the_bar_and_the_baseline():
    checked = every_verdict()
    root = ElementTree.fromstring(junit.render(Outcome(checked, "undecided", frozenset({checked.results[3].id}))))
    assert [failure.get("type") for failure in root.iter("failure")] == ["qualified", "undecided"]
    assert next(root.iter("skipped")).get("message").startswith("in the baseline")


def commands(outcome):
    """Read the annotations back as GitHub's runner does."""
    lines = github.render(outcome).splitlines()
    parts = [re.fullmatch(r"::(error|warning|notice) ([^:]*)::(.*)", line).groups() for line in lines]
    return [
        (
            level,
            {name: unquote(value) for name, value in (each.split("=", 1) for each in listed.split(","))},
            unquote(text),
        )
        for level, listed, text in parts
    ]


def test_github_escapes_properties_and_messages():
    found = commands(hostile())
    assert [level for level, _, _ in found] == ["error", "warning", "error", "warning"]
    _, properties, message = found[0]
    place = {"file": HOSTILE_PATH, "line": "3", "endLine": "3", "col": "5", "endColumn": "20"}
    assert properties == place | {"title": "percproof (refuted)"}
    assert "100%0A ::error::x" in message
    assert "\nleft: 16\nright: 4\n" in message
    assert "\x1b" not in message


def test_github_leaves_out_the_columns_of_a_step_over_two_lines():
    document = read_text("$$1 =\n2$$", "a.md")
    [(_, properties, _)] = commands(Outcome(report(document, step(document, "1 =\n2"))))
    assert (properties["line"], properties["endLine"], "col" in properties) == ("1", "2", False)


def test_a_cell_is_named_in_the_message():
    [(_, properties, message)] = commands(in_notebook())
    [result] = json.loads(sarif.render(in_notebook()))["runs"][0]["results"]
    assert (properties["line"], message.split(": ")[0]) == ("1", "a.ipynb:cell 2:2:2")
    assert result["message"]["text"].startswith("cell 2:2:2")


def having(**properties):
    return {"type": "object", "required": list(properties), "properties": properties}


def each(item):
    return {"type": "array", "minItems": 1, "items": item}


# What SARIF 2.1.0 and GitHub's code scanning require.
TEXT = {"type": "string", "minLength": 1}
MESSAGE = having(text=TEXT)
COUNT = {"type": "integer", "minimum": 1}
REGION = having(startLine=COUNT, startColumn=COUNT, endLine=COUNT, endColumn=COUNT)
URI = {"type": "string", "pattern": r"^(file://)?([\w/.~-]|%[0-9A-F]{2})+$"}
LOCATION = having(physicalLocation=having(artifactLocation=having(uri=URI), region=REGION))
RULE = having(id=TEXT, shortDescription=MESSAGE, fullDescription=MESSAGE, help=MESSAGE)
RESULT = having(ruleId=TEXT, level={"enum": ["note", "warning", "error"]}, message=MESSAGE, locations=each(LOCATION))
RUN = having(
    tool=having(driver=having(name=TEXT, rules=each(RULE))),
    columnKind={"const": "unicodeCodePoints"},
    results=each(RESULT),
)
LOG = having(version={"const": "2.1.0"}, runs=each(RUN), **{"$schema": TEXT})


def test_sarif_meets_the_specification():
    log = json.loads(sarif.render(hostile(fail_on="unread")))
    jsonschema.validate(log, LOG)
    [run] = log["runs"]
    assert [result["ruleId"] for result in run["results"]] == ["qualified", "refuted", "undecided", "unread"]
    assert {result["ruleId"] for result in run["results"]} <= {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    refuted = run["results"][1]
    location = refuted["locations"][0]["physicalLocation"]
    assert unquote(urlsplit(location["artifactLocation"]["uri"]).path) == HOSTILE_PATH
    assert location["region"] == {"startLine": 3, "startColumn": 5, "endLine": 3, "endColumn": 20}
    assert " {{0}} " in refuted["message"]["text"]
    assert "](" not in refuted["message"]["text"]
    assert run["invocations"][0]["executionSuccessful"] is False


@pytest.mark.parametrize("inside", [True, False])
def test_sarif_paths_are_relative_to_the_checkout_where_they_can_be(tmp_path, monkeypatch, inside):
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path if inside else tmp_path / "other")
    log = json.loads(sarif.render(Outcome(every_verdict(str(tmp_path / "a.md")))))
    uri = log["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert uri == ("a.md" if inside else (tmp_path / "a.md").as_uri())
