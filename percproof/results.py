"""What a check returns. The output formats read these and nothing else."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal

from msgspec import Struct, field

from percproof.documents.model import Document, Problem
from percproof.evidence import Witness

Verdict = Literal["proved", "tested", "qualified", "refuted", "undecided", "given", "unread"]


class Edit(Struct, frozen=True):
    """Replace `old`, which starts at `offset` in `Document.text`, by `new`."""

    offset: int
    line: int
    column: int
    old: str
    new: str


class Fix(Struct, frozen=True):
    """A mend that has been checked. Without an edit, it is advice in words."""

    description: str
    printed: str = ""  # the LaTeX of the step that the edit falls in, before and after it
    corrected: str = ""
    edit: Edit | None = None


class Assumption(Struct, frozen=True):
    text: str
    origin: str  # "line 12", "subject perceptron", "configuration", "default"


class Result(Struct, frozen=True):
    """The verdict on one step, or a subject's theorem. Texts for a reader are plain, with formulas in $...$."""

    id: str  # unique in a report: the place, as in "notes.md:12:5" or "notes.ipynb:cell 3:12:5"
    path: str
    line: int
    end_line: int
    column: int  # from 1, in code points
    end_column: int  # exclusive
    cell: int | None
    span: tuple[int, int]  # offsets in `Document.text`
    text: str
    verdict: Verdict
    method: str = ""
    message: str = ""
    source: Literal["text", "subject"] = "text"
    claim: str | None = None
    assumptions: tuple[Assumption, ...] = ()
    rests_on: tuple[str, ...] = ()  # ids
    caused_by: str | None = None
    witness: Witness | None = None
    fix: Fix | None = None
    cases: int = 0
    doubted: bool = False  # by its author, with "??"; it is always shown, with the theorems at its line
    hint: str = ""  # a directive that was tried, and confirms the step
    reading: str = ""  # the statement as it was understood, in LaTeX
    symbols: dict[str, str] = field(default_factory=dict)  # a symbol in LaTeX, to what it was taken to mean
    proof: tuple[str, ...] = ()
    certificate: dict[str, Any] | None = None
    suspect: bool = False  # an undecided or unread step that is probably wrong
    terms: dict[str, float] = field(default_factory=dict)  # of the score of its counterexample, unweighed
    score: dict[str, float] = field(default_factory=dict)  # the same, each times its weight
    hint_edit: Edit | None = None  # it inserts the hint where it was tried
    proposal: tuple[str, ...] = ()  # the clauses of a directive that is worth a trial; never shown


class Illustration(Struct, frozen=True):
    """A subject's figure, for the passage that starts at `line`. `draw` fills a matplotlib Figure."""

    name: str
    caption: str
    line: int
    cell: int | None
    draw: Callable[[Any], None]


class CheckedFile(Struct, frozen=True):
    document: Document
    results: tuple[Result, ...]  # in the order of the text
    illustrations: tuple[Illustration, ...] = ()
    is_whole: bool = True  # and not checked on a range of its lines only


class Report(Struct, frozen=True):
    files: tuple[CheckedFile, ...]
    problems: tuple[Problem, ...] = ()  # unreadable files, mistyped directives, warnings and notes

    @property
    def results(self) -> tuple[Result, ...]:
        return tuple(result for file in self.files for result in file.results)
