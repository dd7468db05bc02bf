"""From a symbol to where the notes introduce it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from percproof.documents.changes import Change
from percproof.expr.definitions import Definition
from percproof.expr.tree import Span
from percproof.facts.store import Fact, Store
from percproof.server.views import View
from percproof.steps.tracing import Trace


def introduction(view: View, offset: int) -> Span | None:
    """Its latest definition, or else the first thing that was said of it since it last took a new meaning."""
    if not view.version:
        return None
    read, now = view.version.text, view.buffer.text
    if not (then := (offset, offset) if read == now else Change.between(now, read).moved((offset, offset))):
        return None
    for count, trace in enumerate(view.version.traces, 1):
        for name in _names_at(trace, then[0]):
            facts = [fact for fact in _facts_about(name, view.version.traces[:count]) if isinstance(fact.origin, int)]
            definitions = [fact for fact in facts if isinstance(fact.content, Definition)]
            for fact in definitions[-1:] or facts[:1]:
                return Change.between(read, now).moved((int(fact.origin), int(fact.origin)))
    return None


def _names_at(trace: Trace, offset: int) -> Iterator[str]:
    """What the steps take the symbol for, and then what its letter may stand for."""
    sentence = trace.sentences[0]
    mentions = [one for one in sentence.mentions if one.formula.start <= offset < one.formula.end]
    if sentence.origin or not mentions:
        return
    symbols = [part for step in trace.steps if step.tree is not None for part in step.tree.find("sym")]
    under = [
        (one.span[1] - one.span[0], one.name) for one in symbols if one.span and one.span[0] <= offset < one.span[1]
    ]
    yield from (name for _, name in sorted(under))
    for mention in mentions:
        for letter in (part for side in mention.clause.sides for part in side.find("letter")):
            start, end = mention.formula.source_span(*letter.span) if letter.span else (0, -1)
            if start <= offset <= end:
                yield from (letter.name, f"{letter.name}_{{#}}")


def _facts_about(name: str, traces: Sequence[Trace]) -> Sequence[Fact]:
    for trace in reversed(traces):
        for _, key, said in reversed(trace.accesses.writes):
            if key == name and isinstance(said, tuple) and all(isinstance(fact, Fact) for fact in said):
                return Store(now=traces[-1].sentences[0].moment, facts={name: said}).about(name, lapsed=True)
    return ()
