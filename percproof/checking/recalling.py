"""What a document was found to mean, kept until its text changes."""

from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct

from percproof.documents.model import Problem
from percproof.errors import is_fault
from percproof.run.cache import Cache, digest
from percproof.run.records import pack, unpack
from percproof.steps.step import Step


class Meaning(Struct, frozen=True):
    steps: list[Step]
    problems: list[Problem]
    places: dict[tuple[str, ...], int | None]  # for the terms of each theorem and figure


def recall(cache: Cache, path: str, inputs: object, compute: Callable[[], Meaning]) -> Meaning:
    """`inputs` are all that `compute` depends on. The path only says which older entry this one replaces."""
    slot, key = digest(path.encode(errors="backslashreplace")), digest(repr(inputs).encode())
    if stored := cache.get_whole(slot, key):
        recalled: Meaning = unpack(stored)
        return recalled
    meaning = compute()
    messages = [*(step.message for step in meaning.steps), *(problem.message for problem in meaning.problems)]
    if not any(map(is_fault, messages)):
        with suppress(TypeError, OverflowError, RecursionError, UnicodeError):  # then it is worked out each time
            cache.put_whole(slot, key, pack(meaning))
    return meaning
