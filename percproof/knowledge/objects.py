"""The standard objects of `objects.toml`, read by the same parser as any document."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Literal

from msgspec import Struct, convert
from msgspec.structs import replace

from percproof.documents.model import Formula
from percproof.expr.binding import substitute
from percproof.expr.definitions import Definition
from percproof.expr.printing import to_latex
from percproof.expr.tree import Expr, sym
from percproof.facts.store import SENTENCE, Fact
from percproof.goals import Variable
from percproof.latex.parser import parse
from percproof.latex.spelling import plain
from percproof.notation.declarations import declared
from percproof.notation.reader import Reader
from percproof.notation.vocabulary import Vocabulary
from percproof.prose.statements import combined
from percproof.symbols.table import SymbolTable

ORIGIN = "standard meaning"  # of a fact
_GIVEN = re.compile(r"\^\{\\mid (\d+)\}$")


class Convention(Struct, frozen=True, forbid_unknown_fields=True):
    """Another way to give one parameter. It is the likelier one if the author uses one of its letters."""

    words: str
    parameter: str
    value: str
    letters: str = ""


class StandardObject(Struct, frozen=True, dict=True, forbid_unknown_fields=True):
    name: str
    parameters: dict[str, str]  # each with its usual letters; a law's first is its variable
    definition: str
    kind: Literal["law", "function", "functional", "information", "transform", "example"] = "law"
    named: tuple[str, ...] = ()  # the features of the phrase tables that name it, besides its own
    notations: tuple[str, ...] = ()  # those that can mean nothing else
    letters: tuple[str, ...] = ()  # those that mean it only where the text names it
    heads: tuple[str, ...] = ()  # what an author who defines a functional calls it
    domain: tuple[str, ...] = ()
    conventions: tuple[Convention, ...] = ()
    moments: tuple[str, ...] = ()  # the mean, and then the central ones
    mgf: str = ""
    entropy: str = ""
    divergence: str = ""  # from the same law, whose parameters have hats

    @cached_property
    def variables(self) -> dict[str, Variable]:
        found: dict[str, Variable] = {}
        for latex in self.domain:
            clause = parse(latex)[0]
            if said := declared(_reader(latex, clause.sides), clause, ()):
                name, variable = said[0].name, said[1]
                found[name] = combined(found[name], variable) if name in found else variable
        return found

    @property
    def is_of_vectors(self) -> bool:
        return any(variable.shape for variable in self.variables.values())

    def is_written(self, spelling: str, topics: Collection[str]) -> bool:
        is_named = any(name in topics for name in (self.name, *self.named))
        return spelling.lower() in map(str.lower, self.notations) or (is_named and spelling in self.letters)

    def likeliest(self, arguments: dict[str, Expr]) -> Convention | None:
        lone = {name: plain(argument.name) for name, argument in arguments.items() if argument.op == "sym"}
        return next((one for one in self.conventions if lone.get(one.parameter) in one.letters.split()), None)

    def example(self, values: Mapping[str, Expr], mark: str) -> tuple[Expr, list[Variable]]:
        """With these values for its parameters. Its other letters are drawn, and get names that no author uses."""
        body = formula(self.definition)
        names = {name: rf"\check{{{name}}}_{{{mark}}}" for name in sorted(body.free - self.parameters.keys())}
        variables = [replace(self.variables.get(name, Variable(name)), name=new) for name, new in names.items()]
        return substitute(body, {**{name: sym(new) for name, new in names.items()}, **values}), variables


@cache
def objects() -> dict[str, StandardObject]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: convert(entry | {"name": name}, StandardObject) for name, entry in entries.items()}


@cache
def formula(latex: str) -> Expr:
    sides = parse(latex)[0].sides
    return placeless(_reader(latex, sides).read(sides[0]))


def _reader(latex: str, sides: Sequence[Expr]) -> Reader:
    return Reader(Formula(0, 0, latex, display=False), sides, Vocabulary(), SymbolTable())


def placeless(tree: Expr) -> Expr:
    """What has no place in the document is never edited."""
    return Expr.from_data(tree.to_data())


def as_facts(said: Iterable[Definition | Variable], table: SymbolTable) -> list[Fact]:
    return [Fact(one, SENTENCE, table.store.now, ORIGIN, "subject") for one in dict.fromkeys(said)]


def split_given(name: str) -> tuple[str, int]:
    """A function's name without its bar, and how many of its arguments come after that."""
    found = _GIVEN.search(name)
    return (name[: found.start()], int(found[1])) if found else (name, 0)


@lru_cache(maxsize=1024)
def spelling_of(name: str) -> str:
    r"""As the entries have it: `D_{\text{KL}}` is `D_KL`."""
    name = re.sub(r"\\text\{([^{}]*)\}", r"\1", split_given(name)[0])
    return re.sub(r"_\{([^{}]*)\}", r"_\1", name).replace(" ", "")


@lru_cache(maxsize=1024)
def written_as(name: str, topics: frozenset[str]) -> tuple[StandardObject, ...]:
    return tuple(one for one in objects().values() if one.is_written(spelling_of(name), topics))


def is_activation(name: str) -> bool:
    """A function of the table is written so, with a word or a Greek letter that has few other uses."""
    written = written_as(name, frozenset(objects()))
    return len(name) > 1 and any(one.kind == "function" for one in written)


def shown(use: Expr, bar: str = r"\mid") -> str:
    """A call in LaTeX, with its bar."""
    if use.op != "call":
        return to_latex(use)
    name, count = split_given(use.args[0].name)
    arguments = [shown(argument) for argument in use.args[1:]]
    parts = (", ".join(part) for part in (arguments[: len(arguments) - count], arguments[len(arguments) - count :]))
    return to_latex(Expr("sym", use.args[0].args, name)) + "(" + f" {bar} ".join(filter(None, parts)) + ")"
