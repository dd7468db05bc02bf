"""Small questions about syntax trees, and the names that symbols get."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from percproof.expr.tree import Expr, joined

_DECORATION = re.compile(r"\\[a-z]+\{(.*)\}")
_CLOSING = {"()": ("(", ")"), "[]": ("[", "]"), "||": ("|", "|"), "norm": (r"\|", r"\|"), "{}": (r"\{", r"\}")}
_CAPITALS = {r"\Gamma", r"\Theta", r"\Lambda", r"\Xi", r"\Pi", r"\Sigma", r"\Phi", r"\Psi", r"\Omega"}
MEMBERSHIP = r"[\omega_{#}"  # starts the name of the symbol that is 1 where an element is in a set, and otherwise 0


class NotUnderstoodError(ValueError):
    """Notation that parses, but to which we can give no meaning."""

    def __init__(self, message: str, node: Expr) -> None:
        super().__init__(message)
        self.span = node.span


def core(node: Expr) -> Expr:
    """What is left without scripts and primes."""
    while node.op in ("script", "prime"):
        node = node.args[0]
    return node


def is_letter(node: Expr, *names: str) -> bool:
    return node.op == "letter" and (not names or node.name in names)


def is_group(node: Expr, *brackets: str) -> bool:
    return node.op == "group" and node.name in brackets


def items(node: Expr) -> tuple[Expr, ...]:
    return () if node.op == "none" else node.args if node.op == "list" else (node,)


def factors(node: Expr) -> tuple[Expr, ...]:
    return node.args if node.op == "row" else (node,)


@lru_cache(maxsize=4096)
def letters(node: Expr) -> frozenset[str]:
    return frozenset([node.name] if node.op == "letter" else []).union(*map(letters, node.args))


def bracketed(row: Sequence[Expr], brackets: str) -> Expr:
    """Factors, in the brackets that their author left out."""
    span = row[0].span and row[-1].span and (row[0].span[0], row[-1].span[1])
    return Expr("group", (joined("row", list(row)).with_span(span),), brackets, span)


def is_lone(node: Expr) -> bool:
    """A symbol or a number, and no power of one."""
    is_power = node.op == "script" and node.args[2].op not in ("none", "group") and node.args[2].name != "*"
    return core(node).op in ("letter", "num") and not is_power


@lru_cache(maxsize=4096)
def uncalled_letters(node: Expr) -> frozenset[str]:
    """Letters that stand as values: not before round brackets, and not as the superscript of a transpose."""
    found = {node.name} if node.op == "letter" else set()
    for position, child in enumerate(node.args):
        following = node.args[position + 1 : position + 2] if node.op == "row" else ()
        is_called = following and is_group(core(following[0]), "()") and is_letter(core(child))
        is_mark = node.op == "script" and position == 2 and is_letter(child, "T", "t")
        is_differentiated = node.op == "derivative" and position == 0 and is_letter(child)
        if not (is_called or is_mark or is_differentiated):
            found |= uncalled_letters(child)
    return frozenset(found)


@lru_cache(maxsize=4096)
def called_letters(node: Expr) -> frozenset[str]:
    """Those written as f(x) for a lone x, which nobody writes for a product."""
    own = (
        core(before).name
        for before, after in (pairwise(node.args) if node.op == "row" else ())
        if is_letter(core(before)) and is_group(core(after), "()") and any(map(is_lone, core(after).args[:1]))
    )
    return frozenset(own).union(*[called_letters(child) for child in node.args if child.has("group")])


@lru_cache(maxsize=1024)
def stem(name: str) -> str:
    """A symbol's name without its scripts."""
    return re.split(r"[_^']", name, maxsplit=1)[0]


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    """The letter inside a symbol's fonts and accents."""
    letter = stem(name).removeprefix("\\Delta ")
    while inner := _DECORATION.fullmatch(letter):
        letter = inner[1]
    return letter


@lru_cache(maxsize=1024)
def unbold(name: str) -> str:
    return re.sub(r"\\(?:mathbf|vec)\{((?:[^{}]|\{[^{}]*\})*)\}", r"\1", name)


@lru_cache(maxsize=1024)
def is_bold(name: str) -> bool:
    return unbold(stem(name)) != stem(name) and not set("(|").intersection(stem(name))


@lru_cache(maxsize=1024)
def is_capital(name: str) -> bool:
    letter = plain(name)
    return (len(letter) == 1 and letter.isupper()) or letter in _CAPITALS


def own_name(member: Expr) -> str:
    """W^{(1)} as a symbol by itself, and not as one of a family. Empty unless all of its indices are numbers."""
    numbers = [index.name for index in member.args if index.op == "num"]
    return re.sub("#", lambda _: numbers.pop(0), member.name) if numbers and len(numbers) == len(member.args) else ""


def spell(node: Expr) -> str:
    """One LaTeX spelling of a syntax tree, so that a label or an opaque name is the same however it was spaced."""
    if node.op in ("letter", "num"):
        return node.name
    parts = [spell(child) for child in node.args]
    match node.op:
        case "word":
            return "\\text{" + re.sub(r"[^-\w .]|_", "", node.name) + "}"
        case "none":
            return ""
        case "script":
            return parts[0] + (f"_{{{parts[1]}}}" if parts[1] else "") + (f"^{{{parts[2]}}}" if parts[2] else "")
        case "prime":
            return parts[0] + "'" * int(node.name)
        case "accent":
            return rf"\{node.name}{{{parts[0]}}}"
        case "row":
            return " ".join(parts)
        case "list":
            return ",".join(parts)
        case "neg":
            return "-" + parts[0]
        case "add":
            return "+".join(parts).replace("+-", "-")
        case "times":
            return f" {node.name} ".join(parts)
        case "chain":
            signs = [*node.name.split(), ""]
            return " ".join(f"{part} {sign}" for part, sign in zip(parts, signs, strict=True)).strip()
        case "group" if node.name in _CLOSING or not node.name:
            opening, closing = _CLOSING.get(node.name, ("", ""))
            return opening + ",".join(parts) + closing
    raise NotUnderstoodError("this cannot be part of a name", node)
