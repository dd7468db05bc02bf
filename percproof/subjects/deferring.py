"""How the built-in subjects name their code without importing it. Every run loads them, even a cached one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib import import_module
from typing import Any

from percproof.subjects import Finding, Theorem
from percproof.subjects.formulas import Formulas


def deferred(module: str, function: str) -> Callable[..., Any]:
    """A function whose module is imported when it is first called."""
    return partial(_call, module, function)


def theorems(module: str, table: Mapping[str, Sequence[Any]]) -> tuple[Theorem, ...]:
    """`table` maps a name to a statement and then its terms. Formulas are their own check. That of a statement in
    words is the function of that name in `module`."""
    return tuple(
        Theorem(name=name, statement=stated.statement, terms=terms, check=stated)
        if isinstance(stated, Formulas)
        else Theorem(name=name, statement=stated, terms=terms, check=partial(_check, module, name.replace("-", "_")))
        for name, (stated, *terms) in table.items()
    )


def _call(module: str, function: str, *arguments: object) -> Any:
    return getattr(import_module(module), function)(*arguments)


def _check(module: str, function: str) -> Finding:
    from percproof.subjects.steps import concluded

    return concluded(deferred(module, function))
