"""What a document was found to mean, kept until its text changes.

Its trees share their parts and keep their places, so it is pickled. A cache may have come with a stranger's folder, so
loading makes nothing but our own records, and the result can name no code but the built-in subjects' checks.
"""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from msgspec import Struct

from percproof.documents.model import Problem
from percproof.expr.definitions import Definition
from percproof.expr.tree import Expr
from percproof.goals import Reading
from percproof.meaning.scope import Fact
from percproof.meaning.steps import Step
from percproof.run.cache import Cache, digest
from percproof.subjects.loading import BUILT_IN
from percproof.subjects.parts import Obligation

_RECORDS = {kind.__module__ for kind in (Problem, Definition, Reading, Fact, Step, Obligation)} | {__name__}
# msgspec makes a record with keyword-only fields through the last of these.
_BUILDERS = {(Expr.__module__, "Expr"), ("fractions", "Fraction"), ("msgspec._utils", "rebuild")}
_SUBJECTS = tuple(f"percproof.subjects.{name}." for name in BUILT_IN)


class Meaning(Struct, frozen=True):
    steps: list[Step]
    problems: list[Problem]
    places: dict[tuple[str, ...], int | None]  # for the terms of each theorem and figure


def recall(cache: Cache, path: str, inputs: object, compute: Callable[[], Meaning]) -> Meaning:
    """`inputs` are all that `compute` depends on. The path only says which older entry this one replaces."""
    slot, key = digest(path.encode(errors="backslashreplace")), digest(pickle.dumps(inputs))
    if stored := cache.get_whole(slot, key):
        with suppress(Exception):  # unpickling can raise anything
            if _names_no_plug_in(meaning := _Unpickler(io.BytesIO(stored)).load()):
                return meaning
    meaning = compute()
    with suppress(RecursionError):
        cache.put_whole(slot, key, pickle.dumps(meaning))
    return meaning


class _Unpickler(pickle.Unpickler):
    def load(self) -> Meaning:
        if not isinstance(meaning := super().load(), Meaning):
            raise pickle.UnpicklingError("it is not the meaning of a document")
        return meaning

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _BUILDERS:
            return getattr(import_module(module), name)
        is_subjects = module.startswith(_SUBJECTS)
        if is_subjects or module in _RECORDS:
            found = getattr(import_module(module), name)
            is_record = isinstance(found, type) and issubclass(found, Struct)
            if found.__module__ == module and (is_record or (is_subjects and name.startswith("check_"))):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not one of our records")


def _names_no_plug_in(meaning: Meaning) -> bool:
    """A worker loads the subject of a step or of a model."""
    models = (reading.model for step in meaning.steps for reading in step.readings if reading.model)
    return {*(step.subject for step in meaning.steps), *(model.rsplit(":", 1)[0] for model in models)} <= {
        "",
        *BUILT_IN,
    }
