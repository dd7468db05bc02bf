"""Reads again only the sentences that an edit can have affected.

Each sentence leaves a trace: what it looked up in the reader's state, what it changed there, and its steps. Before the
edit, the traces are played back. After it, a trace is used if its sentence and all that it looked up are the same,
apart from their places. The state is found from the reader's fields, so a new field is followed without a word here,
provided that it is a dictionary, a set, or a value that is only ever replaced.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from msgspec import Struct, field
from msgspec.structs import asdict, replace

from percproof.documents.changes import Change
from percproof.documents.model import Document, Position, Problem
from percproof.errors import is_fault
from percproof.prose.sentences import Sentence
from percproof.steps.sentences import SentenceReader
from percproof.steps.shifting import Scale, Shift, ShiftError, scale_of
from percproof.steps.step import Step
from percproof.steps.tables import Accesses, Log, Members, Table

# The reader's input and output, what only subjects use, and a cache.
_NO_STATE = {"SentenceReader": ("setting", "steps", "labelled", "sites", "lemmas"), "Store": ("_answers",)}


class Trace(Struct):
    sentences: list[Sentence]  # its own, and those that it may look ahead to
    setting: dict[str, Any]
    context: tuple[bool, ...]
    before: list[Any]  # the fields that are no tables
    after: list[Any]
    accesses: Accesses
    located: dict[int, Position]  # the lines and columns that it quotes
    steps: list[Step]
    problems: list[Problem]
    is_sound: bool = True  # no fault had a part in it


class Version(Struct):
    text: str = ""
    traces: list[Trace] = field(default_factory=list)


class Memory(Struct):
    """Of one document. A reading that is broken off is still good as far as it went."""

    whole: Version = field(default_factory=Version)
    latest: Version = field(default_factory=Version)
    read_again: int = 0  # sentences, in the latest reading


class _Located(Document, frozen=True):
    located: dict[int, Position] = field(default_factory=dict)

    def locate(self, offset: int) -> Position:
        return self.located.setdefault(offset, super().locate(offset))


class Tracer:
    """It takes over the state of a reader that has read nothing yet. `last` is the document's last sentence."""

    def __init__(self, reader: SentenceReader, memory: Memory, last: Sentence | None) -> None:
        self._reader, self._memory, self._log = reader, memory, Log()
        self._document = reader.setting.document
        self._watched = _Located(**asdict(self._document))
        reader.setting, reader.labelled = replace(reader.setting, document=self._watched), None
        self._tables: list[tuple[dict[Any, Any], Scale, Scale]] = []  # each with the scales of its keys and values
        self._fields = list(self._take_over(reader))
        self._scales = [scale_of(type(owner), name) for owner, name in self._fields]
        self._setting: tuple[object, dict[str, Any]] = None, {}

        text, whole = self._document.text, memory.whole
        self._change = Change.between(whole.text, text)
        options = [(whole, self._change.start)]
        if memory.latest is not whole:
            options.append((memory.latest, Change.between(memory.latest.text, text).start))
        prefix, self._same_until = max(options, key=lambda option: min(option[1], _reach(option[0])))
        self._prefix = iter(prefix.traces)
        self._later = {
            start + self._change.growth: trace
            for trace in whole.traces
            if (start := _start(trace.sentences[0])) >= self._change.end
        }
        moments = [trace.sentences[0].moment for trace in self._later.values() if not trace.sentences[0].origin]
        self._shift = Shift(self._change, moments[0], moments[-1], last.moment) if moments and last else None
        self._settings = {id(trace.setting): trace.setting for trace in (*prefix.traces, *whole.traces)}
        self._old = whole  # the shift knows its records by their identities, so they must stay alive
        memory.latest, memory.read_again = Version(text), 0

    def _take_over(self, owner: Struct) -> Iterator[tuple[Struct, str]]:
        for name in (name for name in owner.__struct_fields__ if name not in _NO_STATE.get(type(owner).__name__, ())):
            value, scale = getattr(owner, name), scale_of(type(owner), name)
            if isinstance(value, dict | set):
                table = Table({}, len(self._tables), self._log)
                is_set = isinstance(value, set)
                self._tables.append((table.entries, scale, "nothing") if is_set else (table.entries, "unknown", scale))
                setattr(owner, name, Members(table) if is_set else table)
            elif isinstance(value, Struct) and not value.__struct_config__.frozen:
                yield from self._take_over(value)
            else:
                hash(value)  # a field that is changed in place could not be followed
                yield owner, name

    def read(self, sentences: list[Sentence], afresh: Callable[[], list[Problem]]) -> list[Problem]:
        """Read the first sentence, by calling `afresh` if no trace will do."""
        if trace := self._unchanged(sentences) or self._shifted(sentences):
            for number, key, value in trace.accesses.writes:
                if value is None:
                    del self._tables[number][0][key]
                else:
                    self._tables[number][0][key] = value
            for (owner, name), value in zip(self._fields, trace.after, strict=True):
                setattr(owner, name, value)
            self._reader.steps += trace.steps
        else:
            trace = self._traced(sentences, afresh)
        self._memory.latest.traces.append(trace)
        return trace.problems

    def finish(self) -> None:
        self._memory.whole = self._memory.latest

    def _state(self) -> list[Any]:
        return [getattr(owner, name) for owner, name in self._fields]

    def _present_setting(self) -> dict[str, Any]:
        """Equal settings are one object."""
        if self._setting[0] is not self._reader.setting:
            parts = asdict(self._reader.setting) | {"document": (self._document.path, self._document.format)}
            parts = next((known for known in self._settings.values() if known == parts), parts)
            self._setting = self._reader.setting, self._settings.setdefault(id(parts), parts)
        return self._setting[1]

    def _traced(self, sentences: list[Sentence], afresh: Callable[[], list[Problem]]) -> Trace:
        known = sentences, self._present_setting(), self._reader.context(), self._state()
        accesses, count = Accesses(), len(self._reader.steps)
        self._log.current = accesses
        self._watched.located.clear()
        problems, steps = afresh(), self._reader.steps[count:]
        self._log.current = Accesses()
        self._memory.read_again += 1
        is_sound = not any(is_fault(step.message) for step in steps)
        return Trace(*known, self._state(), accesses, dict(self._watched.located), steps, problems, is_sound)

    def _unchanged(self, sentences: list[Sentence]) -> Trace | None:
        """The next trace, as long as every one so far has been used as it is."""
        trace = next(self._prefix, None)
        if (
            trace
            and trace.is_sound
            and _end(sentences[0]) <= self._same_until
            and trace.setting is self._present_setting()
            and trace.sentences == sentences
            and all(self._document.locate(offset) == at for offset, at in trace.located.items())
        ):
            return trace
        self._prefix = iter(())
        return None

    def _shifted(self, sentences: list[Sentence]) -> Trace | None:
        old, shift = self._later.get(_start(sentences[0])), self._shift
        if not (old and shift and old.is_sound) or old.problems or sentences[0].directive:
            return None
        if old.setting is not self._present_setting() or old.context != self._reader.context():
            return None
        with suppress(ShiftError, RecursionError):
            state, reads = self._state(), {}
            if not (shift.agrees(old.sentences, sentences) and all(map(shift.agrees, old.before, state, self._scales))):
                return None
            listed = {number: tuple(self._tables[number][0]) for number in old.accesses.listed}
            if not all(shift.agrees(keys, listed[n], self._tables[n][1]) for n, keys in old.accesses.listed.items()):
                return None
            for (number, key), value in old.accesses.reads.items():
                entries, of_keys, of_values = self._tables[number]
                key = shift.moved(key, of_keys) if type(key) is int else key
                reads[number, key] = entries.get(key)
                if not shift.agrees(value, reads[number, key], of_values):
                    return None
            located = {shift.moved(offset, "offset"): at for offset, at in old.located.items()}
            if any(self._document.locate(offset) != at for offset, at in located.items()):
                return None
            writes = [
                (number, shift.moved(key, self._tables[number][1]), shift.moved(value, self._tables[number][2]))
                for number, key, value in old.accesses.writes
            ]
            after, steps = list(map(shift.moved, old.after, self._scales)), shift.moved(old.steps)
            accesses = Accesses(reads, writes, listed)
            return Trace(sentences, old.setting, old.context, state, after, accesses, located, steps, [])
        return None


def _start(sentence: Sentence) -> int:
    return sentence.mentions[0].formula.start if sentence.directive and sentence.mentions else sentence.start


def _end(sentence: Sentence) -> int:
    """A reader looks at the document's text no further than this."""
    return sentence.mentions[-1].formula.end if sentence.mentions else 0


def _reach(version: Version) -> int:
    return _start(version.traces[-1].sentences[0]) if version.traces else 0
