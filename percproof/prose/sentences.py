"""Groups a document's pieces into sections and sentences, with each formula parsed into its clauses."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.documents.model import Boundary, Directive, Document, Formula, Heading, Prose
from percproof.expr.tree import Expr
from percproof.latex.parser import carried_over
from percproof.latex.syntax import Clause, ParseError
from percproof.latex.units import parse_with_units, with_unit_after
from percproof.prose.phrases import MARK, features, grammar
from percproof.prose.statements import Moment

_LONGEST_SENTENCE = 48  # clauses; a sheet of formulas with no full stop is not all one thought
_SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bs\.t)(?<!\bi\.i\.d)(?<!\bw\.r\.t)(?<!\b[Ee]q)(?<!\bcf)(?<!\bvs)(?<!\bFig)"
    r"[.!?]+(?=\s|$)|[。！？．]+"
)
_ENDS_IN_STOP = re.compile(r"(?<!\\right)[.。](?:\s|\\[,;!\\]|\}|\\end\{[\w*]+\}|\\(?:label|tag)\{[^{}]*\})*$")
# What these blocks say is meant for the text after them.
_OPEN_BLOCKS = {
    "definition",
    "defn",
    "note",
    "notation",
    "frame",
    "vbframe",
    "framei",
    "columns",
    "column",
    "block",
    "",
}


class Mention(Struct):
    """One clause of one formula, in its sentence."""

    formula: Formula
    clause: Clause
    before: str  # the words since the clause before, or since the start of the sentence
    after: str = ""
    opens_formula: bool = True
    order: Directive | None = None  # a claim, given or ignore directive that is about this formula


class Sentence(Struct):
    moment: Moment
    mentions: list[Mention] = field(default_factory=list)
    text: str = ""
    directive: str = ""  # the keyword, if this is the content of a directive
    origin: str = ""  # who said it, if not the document
    start: int = 0  # no later than its first word
    preamble: str = ""  # the sentence that opens its list, or else the one before
    block: str = ""  # the name of the innermost block that it is in

    @property
    def has_words(self) -> bool:
        """More than the letter of an option."""
        return bool(re.search(r"[^\W\d_]{2}", self.text))

    @property
    def with_numbers(self) -> str:
        """Its text, in which a formula that is only a number is written out."""
        clauses = [mention.clause for mention in self.mentions]
        shown = [one.sides[0].name if not one.signs and one.sides[0].op == "num" else MARK for one in clauses]
        if shown.count(MARK) == len(shown):
            return self.text
        return "".join(words + mark for words, mark in zip(self.text.split(MARK), [*shown, ""], strict=True))


class Section(Struct, dict=True):
    start: int
    end: int
    heading: str
    level: int
    titles: str  # its heading, and those above it
    headings: tuple[int, ...]
    sentences: list[Sentence] = field(default_factory=list)

    @cached_property
    def conventions(self) -> frozenset[str]:
        texts = [self.titles, *(sentence.with_numbers for sentence in self.sentences)]
        return frozenset(name for table in ("conventions", "objects") for name in features(table, ". ".join(texts)))


def sections(document: Document) -> list[Section]:
    builder = _Builder(document)
    for piece in document.pieces:
        match piece:
            case Heading():
                builder.heading(piece)
            case Boundary():
                builder.boundary(piece)
            case Directive():
                builder.directive(piece)
            case _:
                builder.content(piece)
    return builder.sections


def conventions(parts: Iterable[Section]) -> frozenset[str]:
    """The features of the `conventions` tables in these sections."""
    return frozenset().union(*(part.conventions for part in parts))


def directive_sentence(directive: Directive, moment: Moment, origin: str = "") -> Sentence:
    sentence = Sentence(moment, directive=directive.keyword, origin=origin)
    for piece in directive.pieces:
        _append(sentence, piece if isinstance(piece, Formula) else piece.text)
    return sentence


def _append(sentence: Sentence, part: Formula | str) -> None:
    if isinstance(part, str):
        part = part.replace(MARK, " ").replace("i.i.d.", "iid")
        sentence.text += part
        if sentence.mentions:
            last = sentence.mentions[-1]
            last.clause = last.clause if last.after.strip() else with_unit_after(last.clause, part)
            last.after += part
        return
    for position, clause in enumerate(_clauses(part)):
        _append(sentence, ("," if clause.lead == "," else "") + (f" {clause.words} " if clause.words else ""))
        if clause.sides:
            before = sentence.mentions[-1].after if sentence.mentions else sentence.text
            if sentence.mentions and not position and part.display and not before.strip():
                sentence.mentions[-1].clause, clause = carried_over(sentence.mentions[-1].clause, clause)
            sentence.mentions.append(Mention(part, clause, before, opens_formula=not position))
            sentence.text += MARK


@lru_cache(maxsize=16384)  # most inline formulas are a symbol that recurs, and an edit leaves most as they were
def _parse(tex: str) -> tuple[Clause, ...]:
    return parse_with_units(tex)


def _clauses(formula: Formula) -> tuple[Clause, ...]:
    whole, place, cause = (0, len(formula.tex)), (0, len(formula.tex)), formula.problem
    if not cause:
        try:
            return _parse(formula.tex)
        except ParseError as error:
            place, cause = (error.position, error.position + 1), str(error)
    return (Clause((Expr("unread", (), cause, place),), (), whole),)


def _carries_on(text: str) -> bool:
    return not text.lstrip()[:1].isupper() and bool(grammar(r"\s*(?:[(（,，]|<goes on>)").match(text))


class _Builder:
    def __init__(self, document: Document) -> None:
        self.text = document.text
        self.sections = [Section(0, len(self.text), "", 0, "", ())]
        self.above: list[Heading] = []
        self.blocks: list[Boundary] = []
        self.moment = Moment()
        self.sentence: Sentence | None = None
        self.last: Prose | Formula | None = None
        self.new_paragraph = False
        self.order: Directive | None = None
        self.opening = ""  # the last sentence with words in it, outside a list

    def heading(self, heading: Heading) -> None:
        self.above = [*(other for other in self.above if other.level < heading.level), heading]
        self.sections[-1].end = heading.start
        path, titles = tuple(other.start for other in self.above), "\n".join(other.text for other in self.above)
        self.sections.append(Section(heading.start, len(self.text), heading.text, heading.level, titles, path))
        self.moment = replace(self.moment, headings=path, item=None)
        self.sentence, self.new_paragraph, self.opening = None, True, ""

    def boundary(self, boundary: Boundary) -> None:
        self.new_paragraph = boundary.kind != "item"
        if boundary.kind == "paragraph":
            return
        if boundary.kind == "open":
            self.blocks.append(boundary)
        elif boundary.kind == "close" and self.blocks:
            self.blocks.pop()
        closed = tuple(block.start for block in self.blocks if block.name not in _OPEN_BLOCKS)
        is_item = boundary.kind == "item"
        item, items = boundary.start if is_item else None, self.moment.items + is_item
        self.moment = replace(self.moment, blocks=closed, item=item, items=items)
        self.sentence = None

    def directive(self, directive: Directive) -> None:
        has_formula = any(isinstance(piece, Formula) for piece in directive.pieces)
        if directive.keyword in ("assume", "define") or (directive.keyword == "claim" and has_formula):
            self.moment = replace(self.moment, sentence=self.moment.sentence + 1)
            sentences = self.sections[-1].sentences
            at = len(sentences) - (self.sentence is not None and directive.keyword != "claim")
            sentences.insert(at, directive_sentence(directive, self.moment))
        elif directive.keyword in ("claim", "given", "ignore"):
            self.order = directive
            earlier = [m for sentence in self.sections[-1].sentences[-2:] for m in sentence.mentions]
            if earlier and "\n" not in self.text[earlier[-1].formula.end : directive.start]:
                is_excused = directive.keyword != "claim" and earlier[-1].clause.sides[0].op != "letter"
                self._give_order(earlier, earlier[-1].formula, even_if_lone=is_excused)

    def _give_order(self, mentions: list[Mention], formula: Formula, *, even_if_lone: bool = False) -> None:
        about = [mention for mention in mentions if mention.formula is formula]
        if self.order and (even_if_lone or formula.display or any(mention.clause.signs for mention in about)):
            for mention in about:
                mention.order = self.order
            self.order = None

    def content(self, piece: Prose | Formula) -> None:
        if isinstance(piece, Prose) and not piece.text.strip() and (self.new_paragraph or self.sentence is None):
            return
        if self.new_paragraph and not self._goes_on(piece):
            self.sentence = None
            self.moment = replace(self.moment, paragraph=self.moment.paragraph + 1, item=None)
        self.new_paragraph, self.last = False, piece
        if isinstance(piece, Formula):
            if self.sentence and len(self.sentence.mentions) >= _LONGEST_SENTENCE:
                self.sentence = None
            sentence = self._current(piece.start)
            start = len(sentence.mentions)
            _append(sentence, piece)
            if self.order:
                self._give_order(sentence.mentions[start:], piece)
            if _ENDS_IN_STOP.search(piece.tex[-200:]):
                self.sentence = None
            return
        start = 0
        for stop in _SENTENCE_END.finditer(piece.text):
            _append(self._current(piece.start + start), piece.text[start : stop.end()])
            self.sentence, start = None, stop.end()
        if piece.text[start:].strip() or not start:
            _append(self._current(piece.start + start), piece.text[start:])

    def _goes_on(self, piece: Prose | Formula) -> bool:
        if isinstance(piece, Formula):
            return piece.display
        return isinstance(self.last, Formula) and self.last.display and _carries_on(piece.text)

    def _current(self, start: int) -> Sentence:
        if self.sentence is None:
            self.moment = replace(self.moment, sentence=self.moment.sentence + 1)
            for last in self.sections[-1].sentences[-1:]:
                if last.moment.item is None and last.has_words:
                    self.opening = last.text
            block = next((block.name for block in reversed(self.blocks) if block.name), "")
            self.sentence = Sentence(self.moment, start=start, preamble=self.opening, block=block)
            self.sections[-1].sentences.append(self.sentence)
        return self.sentence
