"""A clause as the rules see it: its letters, and where else in the document each of them stands."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from math import inf

from msgspec import Struct

from percproof.expr.tree import Expr, Span
from percproof.latex.spelling import called_letters, core, is_bold, is_group, is_letter, plain
from percproof.prose.sentences import Mention, Section, Sentence
from percproof.slips.expansion import Expander, NotExpandedError, Terms
from percproof.slips.slip import Mend, Slip
from percproof.slips.uses import Use, bound_names, is_series, uses

# In sentences. A letter that is free this near is still in use; one that is not free within FAR means nothing here.
NEAR, FAR = 3, 8

_LETTER = re.compile(r"\\[A-Za-z]+|[A-Za-z]")
_COMMAND_OR_RUN = re.compile(r"\\[A-Za-z]+|([A-Za-z]{3,})")
_EQUALS = ("=", ":=", r"\equiv", r"\approx", r"\leftarrow", r"\propto")
_FUNCTIONS = frozenset("fgPp")
_CLAUSES, _AROUND = 12, 25
_QUOTED = 60  # characters


class Line(Struct, dict=True, eq=False):
    survey: Survey
    number: int
    sentence: Sentence
    mention: Mention

    @property
    def sides(self) -> tuple[Expr, ...]:
        return self.mention.clause.sides

    @property
    def signs(self) -> tuple[str, ...]:
        return self.mention.clause.signs

    @property
    def tex(self) -> str:
        return self.mention.formula.tex

    @cached_property
    def nodes(self) -> list[Expr]:
        return [node for side in self.sides for node in side.walk()]

    @cached_property
    def by_side(self) -> list[list[Use]]:
        return [uses(side) for side in self.sides]

    @cached_property
    def uses(self) -> list[Use]:
        return [use for side in self.by_side for use in side]

    @cached_property
    def is_read(self) -> bool:
        return all(side.op not in ("unread", "none") for side in self.sides)

    @cached_property
    def free(self) -> set[str]:
        """Where a side is unread, any of the letters may be."""
        unread = any(side.op == "unread" for side in self.sides)
        loose = _LETTER.findall(self.tex, *self.mention.clause.span) if unread else ()
        return {use.name for use in self.uses if not use.is_bound}.union(loose)

    @cached_property
    def _in_words(self) -> set[int]:
        runs = _COMMAND_OR_RUN.finditer(self.tex, *self.mention.clause.span)
        return {at for run in runs if (run[1] or "").strip("ijkl") for at in range(*run.span())}

    def is_in_word(self, letter: Expr) -> bool:
        """As the letters of x_{min} and Var(X) are."""
        return letter.span is not None and letter.span[0] in self._in_words

    @cached_property
    def free_by_side(self) -> list[dict[str, list[Use]]]:
        """Without the letters of words."""
        found: list[dict[str, list[Use]]] = [{} for _ in self.sides]
        for free, side in zip(found, self.by_side, strict=True):
            for use in side:
                if not (use.is_bound or self.is_in_word(use.node)):
                    free.setdefault(use.name, []).append(use)
        return found

    def free_elsewhere(self, side: int) -> set[str]:
        own = {use.name for use in self.by_side[side] if not use.is_bound}
        return {name for name, sides in self._sides_with.items() if sides > (name in own)}

    @cached_property
    def _sides_with(self) -> Counter[str]:
        return Counter(name for side in self.by_side for name in {use.name for use in side if not use.is_bound})

    @cached_property
    def is_plain(self) -> bool:
        """It is read, and has nothing that may bind a letter in a way of its own."""
        return self.is_read and not any(map(_may_bind, self.nodes))

    def inside(self, binder: Expr) -> list[Use]:
        return self._inside.get(id(binder), [])

    @cached_property
    def _inside(self) -> dict[int, list[Use]]:
        found = defaultdict(list)
        for use in self.uses:
            for binder in use.binders:
                found[id(binder)].append(use)
        return found

    @cached_property
    def subscripted(self) -> list[Expr]:
        return subscripted(self.nodes)

    def has_index(self, use: Use) -> bool:
        """Then it names a family, as the k of p^{k_i} does, and counts nothing."""
        return any(core(member) is use.node for member in self.subscripted)

    @cached_property
    def bare(self) -> list[Use]:
        """The letters that stand as values, with no index."""
        scripts = (node for node in self.nodes if node.op == "script")
        indexed = {id(core(node)) for node in scripts if node.args[1].op != "none" or node.args[2].op == "group"}
        values = (use for use in self.uses if use.position in ("value", "argument") and not use.is_called)
        return [use for use in values if id(use.node) not in indexed and not self.is_in_word(use.node)]

    @property
    def is_equation(self) -> bool:
        return self.is_read and bool(self.signs) and all(sign in _EQUALS for sign in self.signs)

    def rest_of_formula(self) -> list[Line]:
        return [one for one in self.near(0, _CLAUSES) if one.mention.formula is self.mention.formula]

    def near(self, before: int, after: int) -> list[Line]:
        """The clauses round it."""
        lines = self.survey.lines
        return lines[max(0, self.number - before) : self.number] + lines[self.number + 1 : self.number + 1 + after]

    def distance(self, name: str) -> float:
        """In sentences, to the nearest other clause in which the letter is free."""
        numbers = self.survey.free_in.get(name, [])
        at = bisect_left(numbers, self.number)
        others = (self.survey.lines[number] for number in numbers[max(0, at - 1) : at + 2] if number != self.number)
        return min((abs(one.sentence.moment.sentence - self.sentence.moment.sentence) for one in others), default=inf)

    def text(self, node: Expr) -> str:
        written = node.name if node.op == "letter" or not node.span else self.tex[slice(*node.span)]
        return " ".join(re.sub(r"(?<!\\)&|\\\\", " ", written).split())

    def quote(self, node: Expr) -> str:
        text = self.text(node)
        return f"${text}$" if len(text) <= _QUOTED and text.count("{") == text.count("}") else "this term"

    def slip(self, at: Expr | Span, message: str, mend: Mend | None = None, *, needs_claim: bool = False) -> Slip:
        span = (at.span or self.mention.clause.span) if isinstance(at, Expr) else at
        return Slip(self.mention.formula.source_span(*span), message, mend, needs_claim=needs_claim)

    def renaming(self, old: Sequence[Expr], new: str) -> Mend | None:
        """Each of these letters or numbers becomes `new`, unless a macro or a font stands in the way."""
        text = self.survey.text
        spans = sorted({self.mention.formula.source_span(*one.span) for one in old if one.span})
        if not spans or any(text[slice(*span)] != old[0].name for span in spans):
            return None
        mended = ""
        for (start, end), (following, _) in zip(spans, [*spans[1:], (spans[-1][1], 0)], strict=True):
            needs_braces = text[start - 1] in "_^" and not _LETTER.fullmatch(new) and len(new) > 1
            gap = " " * bool(new[0].isalpha() and re.search(r"\\[A-Za-z]+$", text[max(0, start - 20) : start]))
            after = " " * (new[0] == "\\" and new[-1].isalpha() and text[end : end + 1].isalpha())
            mended += (f"{{{new}}}" if needs_braces else gap + new + after) + text[end:following]
        return Mend(f"write ${new}$ for ${old[0].name}$", (spans[0][0], spans[-1][1]), mended)


class Survey:
    """All the clauses of a document."""

    def __init__(self, text: str, parts: Iterable[Section]) -> None:
        self.text = text
        said = ((sentence, mention) for part in parts for sentence in part.sentences for mention in sentence.mentions)
        self.lines = [Line(self, number, *pair) for number, pair in enumerate(said)]
        self._by_mention = {id(line.mention): line for line in self.lines}

    def line(self, mention: Mention) -> Line | None:
        return self._by_mention.get(id(mention))

    def terms(self, side: Expr) -> Terms | None:
        """The side multiplied out, if it can be."""
        try:
            return self._expander.terms(side)
        except NotExpandedError:
            return None

    @cached_property
    def _expander(self) -> Expander:
        return Expander(_FUNCTIONS.union(*(called_letters(side) for line in self.lines for side in line.sides)))

    @cached_property
    def free_in(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for line in self.lines:
            for name in line.free:
                found[name].append(line.number)
        return found

    @cached_property
    def by_first_side(self) -> dict[Expr, list[Line]]:
        found = defaultdict(list)
        for line in self.lines:
            found[line.sides[0]].append(line)
        return found

    @cached_property
    def scripts(self) -> Counter[Expr]:
        return Counter(node for line in self.lines for node in line.nodes if node.op == "script")

    @cached_property
    def subscripted(self) -> Counter[Expr]:
        """How often each letter has a subscript."""
        return Counter(core(member) for line in self.lines for member in line.subscripted)

    def indices_near(self, letter: Expr, number: int) -> list[Expr]:
        """The subscripts that a letter has in the clauses round one."""
        lines = self.lines[max(0, number - _AROUND) : number + _AROUND + 1]
        return [member.args[1] for line in lines for member in line.subscripted if core(member) == letter]

    @cached_property
    def bare(self) -> Counter[Expr]:
        return Counter(use.node for line in self.lines for use in line.bare)

    @cached_property
    def counters(self) -> set[str]:
        """The letters that this author counts with."""
        binders = (node for line in self.lines for node in line.nodes if is_series(node))
        return {name for binder in binders for name in bound_names(binder) if not is_bold(name)} | set("ijkl")


def _may_bind(part: Expr) -> bool:
    if part.op == "script":
        is_evaluated = is_group(part.args[0], "[]") and part.args[1].op != "none"
        return is_evaluated or (is_letter(part.args[0], r"\Sigma", r"\Pi") and part.args[1].op == "chain")
    if is_group(part, "{}"):  # a set or a sequence, and not an event
        events = (item.args[0] if item.name == "|" else item for item in part.args)
        return part.has("script", "chain") and any(item.name != "=" for item in events)
    if part.op == "word":
        return " " in part.name
    return part.op in ("cases", "matrix", "bar") or (part.op == "big" and not bound_names(part))


def subscripted(nodes: Iterable[Expr]) -> list[Expr]:
    return [node for node in nodes if node.op == "script" and is_letter(core(node)) and node.args[1].op != "none"]


def is_zero(side: Expr) -> bool:
    return plain(core(side).name) == "0"


def size(node: Expr) -> int:
    return len(node.find("letter", "num", "word"))
