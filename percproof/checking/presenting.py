"""Puts a ruling into the words and places of a result."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from msgspec.structs import replace

from percproof.checking.judge import Answer, Ruling
from percproof.checking.proposals import proposal
from percproof.checking.score import weighed
from percproof.documents.model import Document
from percproof.evidence import Evidence, Finding, Repair, Witness, certify
from percproof.expr.binding import free_names, free_symbols
from percproof.expr.definitions import Definition
from percproof.expr.printing import listed, to_latex
from percproof.expr.tree import Expr, Path, Span, rel, sym
from percproof.facts.store import Fact
from percproof.goals import Goal, Reading, Variable
from percproof.repair.patches import text_edit
from percproof.repair.repairs import edited_tree
from percproof.results import Assumption, Edit, Fix, Result
from percproof.steps.step import Step
from percproof.subjects.parts import Theorem
from percproof.symbols.clashes import clash_as_read
from percproof.symbols.sizes import ordered_limits

_ITEM = re.compile(r".*(?:\n[ \t]+(?![-*•]|\d+\.)\S.*){0,8}")  # a line, with the indented ones that carry it on
_SHAPES = (("a number", "numbers"), ("a vector", "vectors"), ("a matrix", "matrices"))
_MISFIT = "shapes do not fit"
_PARTIAL = ("log", "sqrt", "root", "tan", "arcsin", "arccos", "artanh")


class Presenter:
    def __init__(self, document: Document, steps: Sequence[Step]) -> None:
        self.document, self.steps = document, steps
        self.taken = Counter[str]()
        self.ids = [self._new_id(step.span[0]) for step in steps]
        self.starts = {step.span[0]: position for position, step in reversed(list(enumerate(steps)))}
        self.positions = {step.span: position for position, step in enumerate(steps)}

    def _new_id(self, offset: int, name: str = "") -> str:
        at = self.document.locate(offset)
        cell = f":cell {at.cell}" if at.cell else ""
        base = f"{self.document.path}{cell}:{at.line}:{name or at.column}"
        self.taken[base] += 1
        return base if self.taken[base] == 1 else f"{base}#{self.taken[base]}"

    def _placed(self, identity: str, span: Span, ruling: Ruling) -> Result:
        start, last = self.document.locate(span[0]), self.document.locate(max(span[0], span[1] - 1))
        return Result(
            *(identity, self.document.path, start.line, last.line, start.column, last.column + 1, start.cell, span),
            text=self.document.text[span[0] : span[1]],
            verdict=ruling.verdict,
            method=ruling.method,
            message=ruling.message,
            witness=ruling.witness,
            cases=ruling.cases,
            suspect=ruling.suspect,
            terms=ruling.terms or {},
            score=weighed(ruling.terms or {}),
        )

    def theorem(self, theorem: Theorem, offset: int, answer: Answer, ruling: Ruling) -> Result:
        item = _ITEM.match(self.document.text, offset)
        result = self._placed(self._new_id(offset, theorem.name), item.span() if item else (offset, offset), ruling)
        result = replace(result, text=theorem.statement, source="subject", claim=theorem.name)
        return self._with_finding(result, answer, None) if isinstance(answer, Finding) else result

    def step(self, position: int, answer: Answer, ruling: Ruling, repair: Repair | None) -> Result:
        step = self.steps[position]
        result = replace(
            self._placed(self.ids[position], step.span, ruling),
            claim=step.obligation.name if step.obligation else None,
            caused_by=None if ruling.caused_by is None else self.ids[ruling.caused_by],
            doubted=step.doubted,
            reading=to_latex(step.tree) if step.tree is not None and not step.tree.has("implied") else "",
        )
        if step.misprint:
            (start, end), new = step.misprint
            return replace(result, fix=self._fix("restore the bracket", step.span, (start, end, new)))
        if ruling.slip:
            mend = ruling.slip.mend
            return replace(result, fix=mend and self._fix(mend.description, step.span, (*mend.span, mend.new)))
        if isinstance(answer, Finding):
            return self._with_finding(result, answer, step)
        if ruling.attempt is None:
            return result
        reading, proof = step.readings[ruling.attempt.reading], ruling.attempt.proof
        facts, goal, shown = step.facts[ruling.attempt.reading], reading.goal(), _shown(reading)
        lemmas = [step.lemmas[number] for number in proof.lemmas] if proof else []
        assumptions = [
            *self._assumptions(reading, facts, shown),
            *_defaults(goal, facts, shown),
            *(Assumption(p.text, str(p.origin)) for p in lemmas if p.text),
        ]
        premises = [at for fact in facts for at in self._steps_of(fact)]
        premises += (self.positions.get(span) for lemma in lemmas for span in lemma.steps)
        message = _in_own_symbols(result.message, goal)
        remarks = [message or step.message, reading.note and f"read so that {reading.note}"]
        remarks.append(_shapes(reading, shown) if message.startswith(_MISFIT) else "")
        return replace(
            result,
            message="; ".join(filter(None, remarks)),
            witness=result.witness and _without_unwritten_sizes(result.witness, step, reading, facts),
            assumptions=tuple(dict.fromkeys(assumptions)),
            rests_on=tuple(self.ids[other] for other in sorted({p for p in premises if p is not None} - {position})),
            fix=self._repair(step, repair) if repair and (ruling.verdict == "refuted" or ruling.suspect) else None,
            reading=to_latex(reading.statement),
            symbols=_symbols(reading, goal.statement, shown),
            proof=proof.steps if proof else (),
            proposal=proposal(step, answer, _shown(step.readings[answer.attempts[-1].reading]))
            if isinstance(answer, Evidence) and ruling.verdict in ("undecided", "qualified")
            else (),
            certificate=certify((proof and reading.to_prove()) or goal, ruling.attempt)
            if ruling.verdict in ("proved", "refuted")
            else None,
        )

    def _steps_of(self, fact: Fact) -> list[int | None]:
        if not isinstance(fact.content, Definition | Expr) or isinstance(fact.origin, str):
            return []
        return [self.positions.get(span) for span in fact.steps] or [self.starts.get(fact.origin)]

    def _origin(self, origin: int | str) -> str:
        if isinstance(origin, str):
            return origin
        at = self.document.locate(origin)
        return f"cell {at.cell}, line {at.line}" if at.cell else f"line {at.line}"

    def _assumptions(self, reading: Reading, facts: Sequence[Fact], shown: Mapping[str, str]) -> Iterator[Assumption]:
        variables = {variable.name: variable for variable in reading.variables}
        definitions = {definition.head: definition for definition in reading.definitions}
        origins: dict[str, dict[str, None]] = {}  # of all that was said of each symbol, beyond that it is real
        for fact in facts:
            if isinstance(said := fact.content, Variable) and said.name in variables and not _is_plain(said):
                origins.setdefault(said.name, {})[self._origin(fact.origin)] = None
        for fact in facts:
            content, origin = fact.content, self._origin(fact.origin)
            if isinstance(content, Definition) and content.head in definitions:
                yield Assumption(f"${to_latex(rel(content.head, '=', definitions[content.head].body))}$", origin)
            elif isinstance(content, Variable) and content.name in origins and content.name in shown:
                described = _described(variables[content.name])
                yield Assumption(f"${shown[content.name]}$ is {described}", " and ".join(origins.pop(content.name)))
            elif isinstance(content, Expr) and not content.has("implied"):
                yield Assumption(f"${to_latex(content)}$", origin)
        if reading.concession:
            yield Assumption(reading.concession, "not stated")
        if reading.model:
            yield Assumption(f"the symbols have their values in the model {reading.model.rsplit(':')[-1]}", "subject")

    def _with_finding(self, result: Result, finding: Finding, step: Step | None) -> Result:
        fix = Fix(finding.fix) if finding.fix else None
        if finding.edit and step and step.tree is not None:
            old, new = finding.edit
            path = next((path for path, part in step.tree.paths() if part == old), None)
            fix = (path is not None and self._edited(finding.fix, step.span, step.tree, path, new)) or fix
        condition = (Assumption(finding.condition, "not stated"),) if finding.condition else ()
        return replace(result, assumptions=condition, fix=fix, proof=finding.steps, certificate=finding.certificate)

    def _repair(self, step: Step, repair: Repair) -> Fix | None:
        reading = step.readings[step.primary]
        root = edited_tree(reading, repair)
        if step.working is not None and repair.part < 0:
            if (narrowed := _in_the_answer(root, repair, step.tree or root)) is None:
                return None
            root, repair = narrowed
        old, new = (to_latex(tree) for tree in (root.at_path(repair.path), repair.replacement))
        description = f"with ${new}$ for ${old}$, the step holds"
        target = root.at_path(repair.path).span or step.span
        owner = next((s.span for s in (step, *self.steps) if s.span[0] <= target[0] and target[1] <= s.span[1]), None)
        fix = (owner and self._edited(description, owner, root, repair.path, repair.replacement)) or Fix(description)
        if fix.edit and root.at_path(repair.path).has("array"):  # it would print entry by entry, as nobody wrote it
            new, old = (" ".join(text.split()) for text in (fix.edit.new, fix.edit.old))
            change = (
                f"with ${new}$ for ${old}$" if new and old else f"with ${new}$ added" if new else f"without ${old}$"
            )
            return replace(fix, description=f"{change}, the step holds")
        return fix

    def _edited(self, description: str, owner: Span, root: Expr, path: Path, replacement: Expr) -> Fix | None:
        change = text_edit(self.document.text, root, path, replacement)
        return change and self._fix(description, owner, change)

    def _fix(self, description: str, owner: Span, change: tuple[int, int, str]) -> Fix:
        text, (start, end, new) = self.document.text, change
        first, last, at = min(owner[0], start), max(owner[1], end), self.document.locate(start)
        edit = Edit(start, at.line, at.column, text[start:end], new)
        return Fix(description, text[first:last], text[first:start] + new + text[end:last], edit)


def _in_own_symbols(message: str, goal: Goal) -> str:
    """The numeric engine knows only the sizes that it drew."""
    clash = clash_as_read(goal.statement, goal.variables) if message.startswith(_MISFIT) else ""
    return f"{_MISFIT} as they were read: {clash}" if clash else message


def _in_the_answer(root: Expr, repair: Repair, written: Expr) -> tuple[Expr, Repair] | None:
    """An answer is put into its problem in several places, and its repair is of one of them. None if it is of the
    problem, or of a copy that has been given other values."""
    path, old, new = repair.path, root.at_path(repair.path), repair.replacement
    while not old.span and old != new and (old.op, old.name, len(old.args)) == (new.op, new.name, len(new.args)):
        at = next(at for at, pair in enumerate(zip(old.args, new.args, strict=True)) if pair[0] != pair[1])
        path, old, new = (*path, at), old.args[at], new.args[at]
    copies = {part for part in root.walk() if (part.span, part.op) == (old.span, old.op)}
    if not old.span or copies != {old}:
        return None
    own = ((written, at) for at, part in written.paths() if part == old and part.span == old.span)
    root, path = next(own, (root, path))
    return root, replace(repair, path=path, replacement=new)


def _defaults(goal: Goal, facts: Sequence[Fact], shown: Mapping[str, str]) -> Iterator[Assumption]:
    """What was taken for granted. That a bare index or size is a whole number goes without saying."""
    stated = {said.name for fact in facts if isinstance(said := fact.content, Variable) and not _is_plain(said)}
    unstated = _quantities(goal.statement) & set(shown) - stated if goal.model is None else ()
    for variable in goal.variables:
        if variable.name in unstated and not (variable.shape or variable.traits or _is_plain(variable)):
            yield Assumption(f"${shown[variable.name]}$ is {_described(variable)}", "default")
    yield from (Assumption(f"${to_latex(order)}$", "default") for order in ordered_limits(goal.statement))
    if any(part.name == "i" for part in goal.statement.find("const")):
        yield Assumption("$i$ is the imaginary unit", "default")
    parts = goal.statement.find("fn", "div")
    if any(part.name in _PARTIAL or (part.op == "div" and part.args[1].op != "num") for part in parts):
        yield Assumption("both sides are defined", "default")


def _without_unwritten_sizes(witness: Witness, step: Step, reading: Reading, facts: Sequence[Fact]) -> Witness:
    """The end of a sum that has no limits has a name of our own, and the other values show it."""
    if step.tree is None or not any("#" in name for name in reading.goal().statement.free):
        return witness
    said = [fact.content.body for fact in facts if isinstance(fact.content, Definition)]
    ends = free_names(*(part.args[-1] for part in reading.goal().statement.find("sum", "prod")))
    counts = {variable.name for variable in reading.variables if variable.kind == "integer"}
    hidden = {to_latex(sym(name)) for name in (ends & counts) - free_names(step.tree, *said)}
    return replace(witness, values={name: value for name, value in witness.values.items() if name not in hidden})


def _shapes(reading: Reading, shown: Mapping[str, str]) -> str:
    """How the symbols were taken, so that their author can see which to declare."""
    ranks = {variable.name: len(variable.shape) for variable in reading.variables}
    counts = {variable.name for variable in reading.variables if variable.kind == "integer"}
    free = sorted(reading.goal().statement.free & shown.keys() - counts)
    groups = (([shown[name] for name in free if ranks.get(name, 0) == rank], rank) for rank in (2, 1, 0))
    parts = [f"${', '.join(names)}$ as {_SHAPES[rank][len(names) > 1]}" for names, rank in groups if names]
    return f"it was read with {' and '.join(parts)}" if parts else ""


def _is_plain(variable: Variable) -> bool:
    return variable == Variable(variable.name)


def _quantities(statement: Expr) -> set[str]:
    """The free symbols that are computed with, and do not only index or count."""
    operations = statement.find("add", "neg", "mul", "dot", "div", "pow", "fn", "rel")
    return {operand.name for part in operations for operand in part.args if operand.op == "sym"} & statement.free


def _shown(reading: Reading) -> dict[str, str]:
    """Each symbol as the author first wrote it."""
    trees = [reading.statement, *(definition.body for definition in reading.definitions), *reading.assumptions]
    found = {variable.name: sym(variable.name) for variable in reading.variables if "#" not in variable.name}
    found |= {symbol.name: symbol for tree in reversed(trees) for symbol in free_symbols(tree)}
    return {name: to_latex(symbol) for name, symbol in found.items()}


def _symbols(reading: Reading, expanded: Expr, shown: Mapping[str, str]) -> dict[str, str]:
    variables = {variable.name: variable for variable in reading.variables}
    called = {part.args[0].name for part in expanded.find("call")}
    defined = {definition.name: definition for definition in reading.definitions}
    parameters = {name for definition in reading.definitions for name in definition.parameters}
    meanings = {}
    for name, latex in sorted(shown.items()):
        if name in defined:
            meanings[to_latex(defined[name].head)] = f"${to_latex(defined[name].body)}$"
        elif name in called:
            meanings[latex] = "a function of the model" if reading.model else "any smooth function"
        elif name in variables or name not in parameters:
            meanings[latex] = _described(variables.get(name, Variable(name)))
    return meanings


@lru_cache(maxsize=256)
def _described(variable: Variable) -> str:
    if variable.law:
        return f"distributed as ${to_latex(variable.law)}${_independence(variable)}"
    if variable.values:
        return "one of " + ", ".join(f"${to_latex(value)}$" for value in variable.values)
    sizes = r" \times ".join(map(to_latex, variable.shape))
    scalar = (
        "variable"
        if "random" in variable.traits
        else "integer"
        if variable.kind == "integer"
        else f"{variable.kind} number"
    )
    noun = (scalar, f"vector of size ${sizes}$", f"matrix of size ${sizes}$")[len(variable.shape)]
    words = " ".join([*(trait.replace("-", " ") for trait in reversed(variable.traits)), noun])
    bounds = [
        f"${sign}{'' if is_open else 'eq'} {to_latex(bound)}$".replace(r"\g ", "> ").replace(r"\l ", "< ")
        for sign, is_open, bound in (
            (r"\g", variable.open_low, variable.low),
            (r"\l", variable.open_high, variable.high),
        )
        if bound is not None
    ]
    return " ".join([("an" if words[0] in "aeio" else "a"), words, " and ".join(bounds)]).strip() + _independence(
        variable
    )


def _independence(variable: Variable) -> str:
    others = [name for name in variable.independent_of if name != variable.name]
    own = ", with independent members" * (variable.name in variable.independent_of)
    return own + (f", independent of {listed(others)}" if others else "")
