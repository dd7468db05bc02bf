"""An edit of a tree becomes the smallest edit of the text that it was read from."""

import re

from percproof.expr.binding import free_names
from percproof.expr.printing import SIGNS, Level, Printed, Printer
from percproof.expr.tree import BINDERS, ONE, Expr, Path, Span
from percproof.latex.parser import parse
from percproof.regexes import lazily
from percproof.repair.places import common_length
from percproof.repair.source import SourceText

Change = tuple[int, int, str]

_GROUPING = frozenset({"rel", "add", "neg", "mul", "dot"})  # brackets around a child of these belong to the child
_SIGN = lazily(r"\\(?:[lg]eq?(?:slant|q)?|[lg]t)(?![A-Za-z])|[<>]=?|[≤≥＜＞]")
_PLUS = lazily(r"[+＋](?=(?:\s|&|\\\\|\\[,;! ]|\\q?quad)*\Z)")
# What the text says and a tree does not: both signs, dots, and a differential in a numerator.
_NOT_IN_TREES = lazily(r"\\pm(?![a-z])|\\mp(?![a-z])|[±∓…]|\\[lc]?dots|\.\.\.|\bd\}?\s*\\?[a-z]+\s*(?=\}\s*\{(?!\s*d))")
_LEVELS = {"add": Level.SUM, "neg": Level.SUM, "times": Level.TERM, "row": Level.PRODUCT, "prime": Level.FACTOR}
_BEFORE_ITEM = lazily(r"(?:[(\[（,]|\\\{)\s*\Z")
_AFTER_ITEM = lazily(r"\s*(?:\\right|\\[bB]igg?r?)?\s*(?:[)\]）,]|\\\})")
_BARE_ARGUMENT = lazily(r"(?:[_^]|\\sqrt|\\[dt]?frac\s*(?:[0-9A-Za-z]|\{[^{}]*\})?)\s*\Z")
_ENDS_IN_COMMAND = lazily(r"\\[A-Za-z]+\Z")
_PIECE = lazily(r"\\[A-Za-z]+|\\.|[0-9.]+|.", re.DOTALL)
_REACH = 60  # how much of the text before a node can bear on it


def text_edit(text: str, root: Expr, path: Path, replacement: Expr) -> Change | None:
    """The change (start, end, new) that puts `replacement` at `path`, or None if none is safe."""
    new_root = root.replaced(path, replacement)
    changes = _changes(text, root, new_root)
    if not changes:
        return None
    start, position, new = changes[0][0], changes[0][0], ""
    for first, last, piece in changes:
        if first < position:
            return None
        new += text[position:first] + piece
        position = last
    if _NOT_IN_TREES.findall(new) != _NOT_IN_TREES.findall(text, start, position):
        return None
    old = text[start:position]
    if old.count("{") - old.count("}") != new.count("{") - new.count("}"):  # a node may cross braces, as in 2{x + 1}
        return None
    return _trimmed(text, start, position, new)


def _changes(text: str, old: Expr, new: Expr) -> list[Change] | None:
    pairs = list(zip(old.args, new.args, strict=False))
    if old.op == new.op == "and" and len({part.span for part in old.args}) == 1:
        # The statements that a ± makes share one text, so all must ask for the same change.
        first, *others = (_changes(text, *pair) for pair in pairs)
        return first if all(other == first for other in others) else None
    changes = _Patcher(text, old, new).changes(old, new, None, 0)
    return changes and sorted(set(changes))


def _trimmed(text: str, start: int, end: int, new: str) -> Change:
    """Leave out what stays the same at either end, in whole commands and numbers."""
    before, after = _PIECE.findall(text, start, end), _PIECE.findall(new)
    head = common_length(before, after)
    tail = common_length(before[head:][::-1], after[head:][::-1])
    start += len("".join(before[:head]))
    end -= len("".join(before[len(before) - tail :]))
    new = "".join(after[head : len(after) - tail])
    if (new + text[end : end + 1])[:1].isalpha() and _ENDS_IN_COMMAND.search(text, max(start - _REACH, 0), start):
        new = " " + new
    if text[end : end + 1].isalpha() and _ENDS_IN_COMMAND.search(new):
        new += " "
    return start, end, new


class _ImpliedRanges(Printer):
    """Prints a sum without its range where the author's text has no name for the bound."""

    def __init__(self, spellings: dict[Expr, Printed], names: set[str]) -> None:
        super().__init__(spellings)
        self.names = names

    def show(self, tree: Expr) -> Printed:
        if tree.op != "sum" or tree in self.spellings or tree.args[2] != ONE or free_names(tree.args[3]) <= self.names:
            return super().show(tree)
        return Printed(rf"\sum_{{{self.text(tree.args[0])}}} {self.text(tree.args[1], Level.TERM)}", Level.TERM)


class _Patcher:
    def __init__(self, text: str, root: Expr, new_root: Expr) -> None:
        self.text = text
        self.root = root
        self.source = SourceText(text, root)
        self.new_root = new_root

    def changes(self, old: Expr, new: Expr, parent: Expr | None, position: int) -> list[Change] | None:
        """Edit the children if that will do, and otherwise write the node anew."""
        if old == new:
            return []
        if self._copy_stays(old):
            return None
        return self._within(old, new) or self._spliced(old, new) or self._rewritten(old, new, parent, position)

    def _within(self, old: Expr, new: Expr) -> list[Change] | None:
        if old.op != new.op or len(old.args) != len(new.args) or not old.args:
            return None
        if old.name != new.name:
            return self._renamed(old, new) if old.args == new.args else None
        changes: list[Change] = []
        for position, pair in enumerate(zip(old.args, new.args, strict=True)):
            found = self.changes(*pair, old, position)
            if found is None:
                return None
            changes += found
        return changes

    def _renamed(self, old: Expr, new: Expr) -> list[Change] | None:
        """Another sign for a relation, or another name for a function."""
        first, last = old.args[0].span, old.args[-1].span
        if old.op == "rel" and first and last and (sign := _SIGN.search(self.text, first[1], last[0])):
            return [(*sign.span(), SIGNS.get(new.name, new.name))]
        start = old.span[0] + 1 if old.span else 0
        if old.op == "fn" and start and self.text.startswith("\\" + old.name, start - 1):
            return [(start - 1, start + len(old.name), Printer().text(new).partition("(")[0].removesuffix(r"\left"))]
        return None

    def _spliced(self, old: Expr, new: Expr) -> list[Change] | None:
        """Drop or insert one term or factor, leaving the others and what is between them as they are."""
        if old.op != new.op or old.op not in ("add", "mul") or abs(len(old.args) - len(new.args)) != 1:
            return None
        at = common_length(old.args, new.args)
        dropped = len(old.args) > len(new.args)
        if old.args[at + dropped :] != new.args[at + (not dropped) :]:
            return None
        spans = [span for child in old.args if (span := self._outer_span(child, old))]
        if len(spans) < len(old.args) or spans != sorted(spans):
            return None
        if dropped:
            if at and old.op == "mul" and at + 1 < len(spans) and self.text[spans[at + 1][0]].isdigit():
                return None
            return [(spans[at - 1][1], spans[at][1], "") if at else (spans[0][0], spans[1][0], "")]
        added = self._printer(new.args[at]).show(new.args[at])
        if old.op == "add" and at:
            term = added.within(Level.SUM)
            return [(spans[at - 1][1], spans[at - 1][1], f" - {term[1:]}" if term[0] == "-" else f" + {term}")]
        if old.op == "mul" and at < len(spans) and not self.text[spans[at][0]].isdigit():
            return [(spans[at][0], spans[at][0], added.within(Level.PRODUCT) + " ")]
        return None

    def _outer_span(self, node: Expr, parent: Expr) -> Span | None:
        span = self.source.own_span(node)
        return span and (self.source.with_brackets(span) if parent.op in _GROUPING else span)

    def _rewritten(self, old: Expr, new: Expr, parent: Expr | None, position: int) -> list[Change] | None:
        span = self.source.own_span(old)
        if not span or old.op == "rel":
            return None
        bracketed = None
        outer = self._outer_span(old, parent) if parent else None
        if outer and outer != span and old in new.args and (new.op in ("mul", "pow") or new.name == "transpose"):
            span, bracketed = outer, Printed(self.text[slice(*outer)], Level.BASE)  # its brackets will serve
        start, end = span
        shown = self._printer(new, old, bracketed).show(new)
        reach = max(start - _REACH, 0)
        if _BARE_ARGUMENT.search(self.text, reach, start):
            return [(start, end, shown.text if len(shown.text) == 1 else f"{{{shown.text}}}")]
        is_item = _BEFORE_ITEM.search(self.text, reach, start) and _AFTER_ITEM.match(self.text, end)
        if is_item or not parent:
            return [(start, end, shown.text)]
        written = shown.within(self._needed(parent, position, span))
        if parent.op == "add" and position:
            return self._as_later_term(old, span, written)
        if parent.op == "mul" and position and written[0].isdigit() and not self.text[start].isdigit():
            written = rf"\cdot {written}"
        return [(start, end, written)]

    def _copy_stays(self, old: Expr) -> bool:
        """Whether the same text is also read elsewhere, where it is to stay, as a macro's argument may be."""
        twins = [path for path, node in self.root.paths() if node.span and node.span == old.span and node == old]
        return len(twins) > 1 and any(_node_at(self.new_root, path) == old for path in twins)

    def _as_later_term(self, old: Expr, span: Span, written: str) -> list[Change] | None:
        start, end = span
        signed = f"- {written[1:].lstrip()}" if written.startswith("-") else f"+ {written}"
        if old.op != "neg" and not written.startswith("-"):
            return [(start, end, written)]
        plus = _PLUS.search(self.text, max(start - _REACH, 0), start)
        if not plus and old.op != "neg":
            return None
        sign = plus.start() if plus else start
        spaced = self.text[sign + 1].isspace()
        return [(sign, end, signed[0] + " " * spaced + signed[2:])]

    def _needed(self, parent: Expr, position: int, span: Span) -> Level:
        """How tightly text must hold together to stand as this child."""
        braced = self.text[: span[0]].rstrip().endswith("{") and self.text[span[1] :].lstrip().startswith("}")
        is_last = position == len(parent.args) - 1
        match parent.op:
            case "add" | "rel" | "row" | "cases" | "and" | "implies" | "iff":
                return Level.SUM
            case "neg":
                return Level.TERM
            case "mul" | "dot":
                return Level.TERM if is_last and parent.op == "mul" else Level.PRODUCT
            case "pow" | "at" if position == 0:
                return Level.BASE
            case "fn" if parent.name in ("transpose", "factorial"):
                return Level.BASE
            case "fn" if parent.name in ("abs", "norm", "inner", "floor", "ceil"):
                return Level.SUM
            case "fn" if parent.name not in ("sqrt", "root", "binom", "exp"):
                return Level.PRODUCT if braced else Level.BASE
            case op if op in BINDERS:
                return Level.TERM if position == 1 else Level.SUM
        return Level.SUM if braced else Level.FACTOR

    def _printer(self, new: Expr, preferred: Expr | None = None, given: Printed | None = None) -> _ImpliedRanges:
        """One that spells each part of `new` as the author did, at `preferred` (as `given`) or else anywhere."""
        wanted = set(new.walk())
        spellings = {preferred: given} if preferred and given else {}
        for tree in filter(None, (preferred, self.root)):
            for part in tree.walk():
                span = part in wanted and part not in spellings and self.source.own_span(part)
                if span and (spelling := _spelling(part, self.text[slice(*span)])):
                    spellings[part] = spelling
        return _ImpliedRanges(spellings, {node.name for node in self.root.walk() if node.span})


def _spelling(node: Expr, written: str) -> Printed | None:
    """The author's text for a node, unless it would mean something else on its own."""
    printed = Printer().show(node)
    try:
        (syntax,) = (side for clause in parse(written) for side in clause.sides)
    except ValueError:
        return None
    if syntax.op == "unread":  # a macro
        return Printed(written, printed.level)
    if r"\mathbf" in printed.text and not any(r"\mathbf" in part.name for part in syntax.walk()):
        return None  # from inside \mathbf{Ax}
    return Printed(written, min(_level(syntax), printed.level))


def _level(syntax: Expr) -> Level:
    if syntax.op == "script" and syntax.args[2].op != "none":
        return Level.FACTOR
    if syntax.op == "row" and syntax.has("word") and not syntax.args[-1].has("group"):
        return Level.TERM  # \sin x would take in a further factor
    return _LEVELS.get(syntax.op, Level.BASE)


def _node_at(tree: Expr, path: Path) -> Expr | None:
    for position in path:
        if position >= len(tree.args):
            return None
        tree = tree.args[position]
    return tree
