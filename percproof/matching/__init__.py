"""Checks a user's NumPy function against a formula of their notes."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from percproof.api import StrPath, as_usage_errors, raise_errors, settings_for, strings
from percproof.checking import pipeline
from percproof.documents.reading import read_document
from percproof.errors import UsageError
from percproof.expr.definitions import ExpansionError
from percproof.goals import Budget
from percproof.matching.binding import bind
from percproof.matching.labels import LabelledEquation, equation_at, with_label


class LabelledFormula(Struct, frozen=True):
    """A formula of the notes, with the definitions and conditions in force at its place."""

    _equation: LabelledEquation
    _budget: Budget

    def assert_matches(self, function: Callable[..., Any], *, rtol: float = 1e-6, atol: float = 1e-9) -> None:
        """Raise AssertionError, with the smallest input found, unless the function computes the formula.

        Two numbers match if |function - formula| <= atol + rtol * |formula|. Parameters that do not fit the formula's
        symbols raise UsageError.
        """
        __tracebackhide__ = True  # pytest then shows the caller's line
        from percproof.matching.comparing import Match

        if not callable(function):
            raise UsageError(f"function must be callable, not {function!r}")
        if not (0 <= rtol < 1 and 0 <= atol < float("inf")):
            raise UsageError(f"rtol must be from 0 to below 1, and atol finite and at least 0; not {rtol} and {atol}")
        try:
            binding = bind(self._equation, function)
            mismatch = Match(binding, function, rtol, atol).smallest_mismatch(self._budget)
        except (UsageError, ExpansionError) as error:
            raise UsageError(f"{self._equation.place}: {error}") from None
        if mismatch:
            name = getattr(function, "__name__", "the function")
            raise AssertionError(f"{name} differs from {self!r}\n{mismatch}") from mismatch.error

    def __repr__(self) -> str:
        return f"{self._equation.place}: {self._equation.text}"


def formula(path: StrPath, label: str, *, trust_config: bool = False) -> LabelledFormula:
    r"""The formula with this \label, \tag or `percproof: label` directive. UsageError lists the file's labels."""
    paths = strings(path, "path")
    if len(paths) != 1:
        raise UsageError(f"path must be one file, not {path!r}")
    settings = settings_for(paths, None, trust_config)
    with as_usage_errors():
        document = with_label(read_document(paths[0], settings), str(label))
        meaning, problems = pipeline.read_meaning(document, settings)
    raise_errors(problems)  # a mistyped directive may be the very condition that the formula needs
    return LabelledFormula(equation_at(document, str(label), meaning.labelled), settings.budget)
