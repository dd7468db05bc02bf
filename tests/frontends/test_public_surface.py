"""What is public must keep working, so nothing becomes public without a line in the manual."""

import re

from frontends.handmade import every_verdict
from library.manual import ROOT

from percproof.cli import arguments
from percproof.output.json_format import report_json

MANUAL = (ROOT / "docs" / "cli.md").read_text(encoding="utf-8")


def test_the_manual_has_every_flag_and_no_other(capsys):
    for words in (["--help"], *([command, "--help"] for command in arguments.EXAMPLES)):
        try:
            arguments.parse(words)
        except SystemExit:
            continue
    flags, documented = (set(re.findall(r"--[a-z][a-z-]*[a-z]", text)) for text in (capsys.readouterr().out, MANUAL))
    assert flags == documented


def test_the_manual_has_every_field_of_a_result_and_no_other():
    table = MANUAL.partition("| Field of a result |")[2].partition("\n\n")[0]
    documented = {name for row in table.splitlines()[2:] for name in re.findall(r"`(\w+)`", row.split("|")[1])}
    assert {name for result in report_json(every_verdict())["results"] for name in result} == documented
