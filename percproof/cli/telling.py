"""Prints the findings of a long check as they become known."""

from percproof.cli import terminal
from percproof.documents.model import Document
from percproof.output import concise
from percproof.results import Report, Result


class Teller:
    def __init__(self, style: str) -> None:
        self._style = style
        self._lines: dict[str, str] = {}  # by id

    def __call__(self, document: Document, finding: Result) -> None:
        from percproof.output import text  # slow to import

        line = concise.line(finding)
        try:
            terminal.show(
                text.paragraphs([text.diagnostic(finding, document)]) if self._style == "text" else line + "\n"
            )
        except BrokenPipeError:
            raise
        except OSError:  # it is no fault of this file's check, and comes again when the report is printed
            return
        self._lines[finding.id] = line

    def told(self, report: Report) -> set[str]:
        """The ids of those that it printed as they stand in the report."""
        return {one.id for one in report.results if one.id in self._lines and self._lines[one.id] == concise.line(one)}
