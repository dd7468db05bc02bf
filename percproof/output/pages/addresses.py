"""The addresses within a report: those of its steps, and links to the lines that its explanations name."""

import re
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256

from markupsafe import Markup, escape

from percproof.output.pages.excerpts import split_formulas
from percproof.output.pages.mathml import typeset
from percproof.output.pages.notes import Notes
from percproof.results import Result

_PLACE = re.compile(r"\b(?:cell ([0-9]{1,9}), )?lines? ([0-9]{1,9})(?:–[0-9]+)?")


def step_anchors(results: Sequence[Result]) -> dict[str, str]:
    """By id. A step is known by its text, and its copies are counted from the end, so no edit above it moves it."""
    copies = Counter[str]()
    anchors = {}
    for result in reversed(results):
        digest = sha256("".join(result.text.split()).encode(errors="replace")).hexdigest()[:8]
        copies[digest] += 1
        anchors[result.id] = f"step-{digest}" + (f"-{copies[digest]}" if copies[digest] > 1 else "")
    return anchors


def with_links(notes: Notes, text: str) -> Markup:
    """Plain text with formulas between dollars, in which "line 12" leads to that line."""

    def link(place: re.Match[str]) -> str:
        if notes.document.cell_starts and not place[1]:
            return place[0]
        return f'<a href="#{notes.anchor(int(place[1] or 0), int(place[2]))}">{place[0]}</a>'

    parts = split_formulas(text)
    return Markup().join(
        typeset(part) if is_formula else Markup(_PLACE.sub(link, escape(part))) for part, is_formula in parts
    )
