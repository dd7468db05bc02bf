"""The HTML report: one file, which needs no network."""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache, partial
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from percproof.documents.model import Problem
from percproof.outcome import standing
from percproof.output.coverage import MOST_CAUSES, causes, claims, shares
from percproof.output.pages import graph
from percproof.output.pages.addresses import step_anchors, with_links
from percproof.output.pages.errata import KEY, errata, gravest_first, place, tally
from percproof.output.pages.excerpts import Excerpts
from percproof.output.pages.figures import Drawing
from percproof.output.pages.font import math_font
from percproof.output.pages.mathml import typeset, typeset_change, typeset_text
from percproof.output.pages.notes import Notes
from percproof.output.pages.passages import passages
from percproof.output.wording import hint_lead, plural
from percproof.results import CheckedFile

_CHINESE = re.compile("[\u4e00-\u9fff]")


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"math": typeset, "prose": typeset_text, "place": place, "base64": _base64}
    environment.filters["standing"] = standing
    environment.globals |= {"KEY": KEY, "say": typeset_text}
    environment.globals |= {"claims": claims, "shares": shares, "hint_lead": hint_lead, "MOST_CAUSES": MOST_CAUSES}
    environment.globals |= {"plural": plural, "tally": tally, "typeset_change": typeset_change}
    return environment


def asset(name: str) -> Markup:
    return Markup((files(__package__) / "templates" / name).read_text(encoding="utf-8"))


def report_body(file: CheckedFile, name: str, drawings: Sequence[Drawing], problems: Sequence[Problem]) -> Markup:
    notes = Notes(file.document)
    excerpts = Excerpts(file.document, notes.number)
    context = {
        "anchors": step_anchors(file.results),
        "results": {result.id: result for result in file.results},
        "excerpts": excerpts,
        "say": partial(with_links, notes),
    }
    parts: Any = templates().get_template("parts.html").make_module(context)
    body = templates().get_template("report.html")
    return Markup(
        body.render(
            context,
            name=name,
            parts=parts,
            problems=problems,
            counts=tally(file.results),
            errata=errata(file.results),
            causes=causes(file.results),
            passages=passages(file, notes, excerpts, drawings, parts.formula),
            diagrams=graph.diagrams(file.results),
            # The language chooses among the regional shapes of a Chinese character.
            language="zh" if len(_CHINESE.findall(file.document.text)) > len(file.document.text) / 100 else "en",
        )
    )


def html_reports(bodies: Mapping[str, Markup]) -> dict[str, str]:
    """Whole pages, by name. They are finished together, because cutting down the font takes half a second."""
    font = math_font(bodies.values())
    return {name: _page(f"{name}: proof report", body, font) for name, body in bodies.items()}


def html_index(checked: Mapping[str, CheckedFile], problems: Sequence[Problem]) -> str:
    results = [result for file in checked.values() for result in file.results]
    template = templates().get_template("index.html")
    body = template.render(files=gravest_first(checked), checked=checked, results=results, problems=problems)
    return _page("Proof reports", Markup(body), b"")


def _page(title: str, body: Markup, font: bytes) -> str:
    script = asset("report.js")
    style = Markup().join(asset(name) for name in ("verdicts.css", "report.css"))
    page = templates().get_template("page.html")
    digest = _base64(sha256(script.encode()).digest())
    return page.render(title=title, body=body, font=font, style=style, script=script, digest=digest) + "\n"


def _base64(data: bytes) -> str:
    return b64encode(data).decode("ascii")
