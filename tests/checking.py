"""Runs many small documents through the whole pipeline at once, so that a module starts its workers only once."""

import re

from percproof.checking.pipeline import check_documents
from percproof.documents.reading import read_text
from percproof.settings import Settings

CONFIRMED = {"proved", "tested"}
FLAGGED = {"refuted", "qualified"}


def check_texts(texts, subjects=()):
    """Each text, to the results of its own steps."""
    documents = [read_text(text, f"{number}.md") for number, text in enumerate(texts)]
    report = check_documents(documents, Settings(subjects=subjects, jobs=1))
    return {
        text: [result for result in file.results if result.source == "text"]
        for text, file in zip(texts, report.files, strict=True)
    }


def verdicts(results):
    return {result.verdict for result in results}


def is_found(results, or_suspect=False):
    return any(result.verdict == "refuted" or (or_suspect and result.suspect) for result in results)


def twins(text):
    """A text that has «right¦wrong» in it, once or more, as its true and its false version."""
    return tuple(re.sub("«([^¦]*)¦([^»]*)»", lambda found, at=at: found[at], text) for at in (1, 2))
