"""Which results are shown together: a root cause with its consequences, and a step with the theorems at its line."""

from collections.abc import Iterable, Mapping

from percproof.results import Result


def root_cause(step: Result, causes: Mapping[str, Result]) -> Result:
    """The end of the step's chain of blame among `causes`, by id. In a circle of blame, each step stands alone."""
    root, seen = step, {step.id}
    while root.caused_by and root.caused_by in causes:
        if root.caused_by in seen:
            return step
        root = causes[root.caused_by]
        seen.add(root.id)
    return root


def theorems_at(step: Result, results: Iterable[Result]) -> list[Result]:
    return [
        theorem
        for theorem in results
        if (theorem.source, theorem.path, theorem.cell) == ("subject", step.path, step.cell)
        and theorem.line <= step.end_line
        and step.line <= theorem.end_line
    ]
