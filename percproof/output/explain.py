"""Everything about the steps on one line: how each was read, what it assumes, and the proof or the witness."""

from collections.abc import Iterable

from rich.text import Text

from percproof.documents.model import Document
from percproof.output import wording
from percproof.output.readable import printable, readable, to_unicode
from percproof.output.text import diagnostic, paragraphs
from percproof.results import Report, Result


def render(report: Report, chosen: Iterable[Result]) -> Text:
    documents = {file.document.path: file.document for file in report.files}
    results = {result.id: result for result in report.results}
    return paragraphs([_explanation(result, documents[result.path], results) for result in chosen])


def _score(result: Result) -> list[str]:
    terms = sorted(result.score.items(), key=lambda term: -abs(term[1]))
    lines = [f"{weight:+5.1f}  {name}" for name, weight in terms if abs(weight) >= 0.05]
    return lines and [*lines, f"{sum(result.score.values()):+5.1f}  in all"]


def _explanation(result: Result, document: Document, results: dict[str, Result]) -> list[Text]:
    def related(others: Iterable[Result]) -> list[str]:
        return [f"{wording.place(other)} ({wording.label(other)}) {wording.source(other)}" for other in others]

    method = readable(result.method) + (f" ({wording.plural(result.cases, 'case')})" if result.cases else "")
    sections = {
        "read as": [to_unicode(result.reading), printable(result.reading)] if result.reading else [],
        "symbols": [f"{to_unicode(symbol)}: {readable(meaning)}" for symbol, meaning in result.symbols.items()],
        "assuming": [f"{readable(each.text)}  ({printable(each.origin)})" for each in result.assumptions],
        "rests on": related(results[premise] for premise in result.rests_on if premise in results),
        "affects": related(other for other in results.values() if other.caused_by == result.id),
        "method": [method.strip()] if method else [],
        "proof": [readable(step) for step in result.proof],
        "score": _score(result),
    }
    lines = diagnostic(result, document)
    for title, entries in sections.items():
        for index, entry in enumerate(dict.fromkeys(entries)):
            lines.append(Text.assemble((f"  {'' if index else title:<10}", "bold"), entry))
    return lines
