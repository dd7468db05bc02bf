"""What a document was found to mean, kept until its text changes."""

from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct

from percproof.documents.model import Document, Problem
from percproof.errors import is_fault
from percproof.run.cache import Cache, digest
from percproof.run.records import pack, unpack
from percproof.steps.step import Step


class Meaning(Struct, frozen=True):
    steps: list[Step]
    problems: list[Problem]
    places: dict[tuple[str, ...], int | None]  # for the terms of each theorem and figure
    until: int  # the offset up to which it was read

    def before(self, offset: int, document: Document) -> "Meaning":
        """The same, however much more was read."""
        if offset >= len(document.text):
            return self
        count, end = len(self.steps), document.locate(offset)
        while count and self.steps[count - 1].span[0] >= offset:
            count -= 1
        places = ((problem, problem.position or document.locate(0)) for problem in self.problems)
        problems = [problem for problem, at in places if (at.cell or 0, at.line) <= (end.cell or 0, end.line)]
        return Meaning(self.steps[:count], problems, self.places, offset)


def recall(cache: Cache, path: str, inputs: object, until: int, compute: Callable[[], Meaning]) -> Meaning:
    """`inputs` are all that `compute` depends on. The path only says which older entry this one replaces."""
    slot, key = digest(path.encode(errors="backslashreplace")), digest(repr(inputs).encode())
    if stored := cache.get_whole(slot, key):
        recalled: Meaning = unpack(stored)
        if recalled.until >= until:
            return recalled
    meaning = compute()
    messages = [*(step.message for step in meaning.steps), *(problem.message for problem in meaning.problems)]
    if not any(map(is_fault, messages)):
        with suppress(TypeError, OverflowError, RecursionError, UnicodeError):  # then it is worked out each time
            cache.put_whole(slot, key, pack(meaning))
    return meaning
