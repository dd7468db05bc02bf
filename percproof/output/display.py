"""Results as compact HTML, for Jupyter."""

from functools import partial
from typing import Any

from markupsafe import Markup

from percproof.output.coverage import causes
from percproof.output.pages.errata import errata
from percproof.output.pages.excerpts import Excerpts, from_source
from percproof.output.pages.html_format import asset, templates
from percproof.results import CheckedFile, Report, Result

FEW = 6  # a report with no more results than this shows them all, and a longer one only its errata


def result_html(result: Result) -> str:
    fix = result.fix
    shown = partial(from_source, is_latex=result.path.lower().endswith(".tex"))
    printed = shown(result.text)
    change = (shown(fix.printed) or printed, shown(fix.corrected)) if fix and fix.corrected else None
    return _fragment(_macros().card(result, printed, change))


def report_html(report: Report) -> str:
    parts = []
    everything = len(report.results) <= FEW
    for file in report.files:
        excerpts = Excerpts(file.document)
        for result in file.results if everything else _findings(file):
            parts.append(_macros().card(result, excerpts.printed(result), excerpts.change(result)))
    return _fragment(Markup().join([*parts, _macros().summary(report, [] if everything else causes(report.results))]))


def _findings(file: CheckedFile) -> list[Result]:
    entries = [entry for group in errata(file.results).values() for entry in group]
    return list({r.id: r for entry in entries for r in (entry.step, *entry.consequences, *entry.theorems)}.values())


def _macros() -> Any:
    return templates().get_template("notebook.html").module


def _fragment(content: Markup) -> str:
    return str(_macros().fragment(asset("verdicts.css"), content))
