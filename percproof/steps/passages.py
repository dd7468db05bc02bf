"""Which subjects and models apply to each passage, and the notation and facts that they bring."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.documents.model import Formula
from percproof.expr.binding import free_symbols
from percproof.expr.tree import Expr, sym
from percproof.goals import Variable
from percproof.latex.parser import parse
from percproof.latex.spelling import NotUnderstoodError, core, factors, items
from percproof.latex.syntax import ParseError
from percproof.notation.reader import Reader
from percproof.notation.vocabulary import Family, Vocabulary
from percproof.prose.sentences import Section
from percproof.steps.step import Premise
from percproof.subjects.loading import SubjectError
from percproof.subjects.parts import Model, Notation, Subject
from percproof.subjects.placing import mentions_any
from percproof.symbols.table import SymbolTable


class Lemma(Struct, frozen=True):
    """A fact of a model, or an earlier step in it, that a prover may use."""

    statement: Expr
    variables: tuple[Variable, ...]
    assumptions: frozenset[Expr]
    model: str
    premise: Premise


class Applied(Struct, frozen=True):
    """A model that fits a passage."""

    key: str  # as in `Goal.model`
    subject: str
    model: Model
    symbols: frozenset[str]
    facts: list[Lemma] = field(default_factory=list)  # true in its worlds


def passages(sections: Sequence[Section]) -> list[list[Section]]:
    """A passage is a section of the highest level that occurs more than once, with its subsections."""
    counts = Counter(section.level for section in sections[1:])
    top = min((level for level, count in counts.items() if count > 1), default=0)
    found: list[list[Section]] = []
    for section in sections:
        if not found or section.level <= top:
            found.append([])
        found[-1].append(section)
    return found


def with_notation(vocabulary: Vocabulary, notations: Iterable[Notation]) -> Vocabulary:
    for notation in notations:
        ranges = {letter: sym(size) for letters, size in notation.indices.items() for letter in letters.split()}
        families = dict(map(_family, notation.families))
        raised = {letter for family in families.values() for letter in family.upper}
        sizes = {ranges.get(letter) or vocabulary.ranges.get(letter) for letter in raised}
        vocabulary = replace(
            vocabulary,
            indices=vocabulary.indices.union(ranges),
            upper_indices=vocabulary.upper_indices.union(raised, (key for key in ranges if ranges[key] in sizes)),
            ranges=vocabulary.ranges | ranges,
            families=vocabulary.families | families,
            component=notation.component or vocabulary.component,
        )
    return vocabulary


@cache
def _family(latex: str) -> tuple[str, Family]:
    *prefix, last = factors(_parsed(latex))
    scripts = last.args[1:] if last.op == "script" else ()
    if not scripts:
        raise SubjectError(f"the family {latex} has no indices")
    lower, upper = (tuple(index.name for item in items(script) for index in factors(item)) for script in scripts)
    return " ".join([*(part.name for part in prefix), core(last).name]), Family(lower, upper)


@cache
def _parsed(latex: str) -> Expr:
    try:
        clause = parse(latex)[0]
    except (ParseError, IndexError) as error:
        raise SubjectError(f"a subject's formula {latex} cannot be read: {error}") from error
    return Expr("chain", clause.sides, " ".join(clause.signs)) if clause.signs else clause.sides[0]


def read_latex(latex: str, vocabulary: Vocabulary, table: SymbolTable) -> Expr:
    """A subject's own formula. It has no place in the document, so nothing in it is ever edited."""
    syntax = _parsed(latex)
    try:
        tree = Reader(Formula(0, 0, latex, display=False), [syntax], vocabulary, table).read(syntax)
    except NotUnderstoodError as error:
        if (
            table.store.facts
        ):  # the document may have given its symbols other meanings, which is not the subject's fault
            return read_latex(latex, vocabulary, SymbolTable())
        raise SubjectError(f"a subject's formula {latex} cannot be read: {error}") from error
    return Expr.from_data(tree.to_data())


def symbol_name(latex: str, vocabulary: Vocabulary) -> str:
    tree = read_latex(latex, vocabulary, SymbolTable())
    return next(free_symbols(tree.args[1] if tree.op == "array" else tree), tree).name


def applied_models(subjects: Mapping[str, Subject], text: str, vocabulary: Vocabulary) -> list[Applied]:
    found = []
    for key, subject in subjects.items():
        for model in subject.models:
            if mentions_any(model.terms, text):
                own = with_notation(vocabulary, [subject.notation, model.notation])
                names = frozenset(symbol_name(symbol, own) for symbol in model.symbols)
                found.append(Applied(f"{key}:{model.name}", subject.name, model, names))
    return found
