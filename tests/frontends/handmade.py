"""Reports made by hand, so that the formats are tested without any engine."""

from percproof.documents.model import Document
from percproof.documents.reading import read_text
from percproof.evidence import Witness
from percproof.results import CheckedFile, Edit, Fix, Report, Result

HOSTILE = '<b a="1">&amp;]]> 100%0A ::error::x {0} [a](1) [red]\x1b[2J\x07\x9b\u202e\r\n::warning::y \uffff 感知'
WITNESS = Witness({r"\xi_{1}^{\mu}": "1/2", "x": "3"}, "16", "4")


def step(document: Document, text: str, verdict="refuted", *, after=0, mend=None, **fields) -> Result:
    start = document.text.index(text, after)
    first, last = document.locate(start), document.locate(start + len(text))
    if mend:
        old, new = mend
        offset = document.text.index(old, start)
        at = document.locate(offset)
        fields["fix"] = Fix(f"write ${new}$", edit=Edit(offset, at.line, at.column, old, new))
    return Result(
        id=f"{document.path}:{first.cell}:{first.line}:{first.column}:{fields.get('source', '')}",
        path=document.path,
        line=first.line,
        end_line=last.line,
        column=first.column,
        end_column=last.column,
        cell=first.cell,
        span=(start, start + len(text)),
        text=text,
        verdict=verdict,
        **fields,
    )


def report(document: Document, *results: Result, problems=()) -> Report:
    return Report((CheckedFile(document, results),), tuple(problems))


def every_verdict(path="notes.md", message="the two sides differ", problems=()) -> Report:
    """Line 1 is proved, 2 qualified, 3 refuted, 4 undecided, 5 unread, 6 given and 7 tested. Line 1 has a theorem."""
    document = read_text("$a = a$\n$b = c$\nSo $(x+1)^2 = x + 1$.\n$d = e$\n$f ?= g$\n$h := 1$\n$i = j$\n", path)
    return report(
        document,
        step(document, "a = a", "proved", method="normal form"),
        step(document, "a = a", "qualified", source="subject", claim="a-theorem", message="needs a hypothesis"),
        step(document, "b = c", "qualified", message=r"only if $\eta > 0$"),
        step(document, "(x+1)^2 = x + 1", message=message, witness=WITNESS, mend=("x + 1", "x^2 + 2x + 1")),
        step(document, "d = e", "undecided", message="no meaning for $e$", hint="<!-- percproof: define $e = d$ -->"),
        step(document, "f ?= g", "unread", message="unexpected ?"),
        step(document, "h := 1", "given"),
        step(document, "i = j", "tested", cases=100),
        problems=problems,
    )
