"""Text made fit for a terminal or a log: formulas in Unicode, and no control characters."""

import re
import unicodedata
from collections import deque
from functools import cache

from percproof.regexes import lazily

# Controls, line separators, the marks that reorder text, surrogates, and the two characters that XML forbids.
# Also the ##[ and ##vso[ that a CI runner takes for a command, anywhere in a line of its log.
_UNSAFE = lazily(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]|#(?=#(?i:vso)?\\[)"
)
_TOKEN = lazily(r"\\(?:begin|end)\s*\{[^{}]*\}|\\[a-zA-Z]+\*?|\\.|\s+|.", re.DOTALL)
_SIMPLE = lazily(r"√?(?:[\d.]+|[∂d]?\w[\u0300-\u036f⁰-₟²³¹ᵀ]*|∂\w+|∞|[*⊤+−-])|\([^()]*\)|‖[^‖]*‖|\|[^|]*\|")
_SCRIPTS = {
    "^": dict(zip("0123456789+-T⊤′*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀᵀ′*", strict=True)),
    "_": dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True)),
}
_ACCENTS = {"hat": "\u0302", "widehat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "dot": "\u0307"}
_ACCENTS |= {"check": "\u030c"}
_FONT = lazily(r"math(?!bb)[a-z]+|text[a-z]*|operatorname|boldsymbol|bm|vec|pmb|mbox|underline|boxed")
_SILENT = lazily(r"left|middle|right|[bB]igg?[lr]?|(?:no)?limits|displaystyle|!")
_ENDS_TERM = lazily(r"[-+=<>,;.)\]}|&]?|\\(?:[lgn]eq?|approx|sim|pm|mp|right|to|q?quad|end.*|[\\|}])")
_WORD = lazily(r"(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?|exp|log|ln|lim|min|max|sup|inf|det|arg|dim|gcd|Pr")
_SPELLINGS = {"|": "‖", "lVert": "‖", "rVert": "‖", "Vert": "‖", "\\": "; ", "prime": "′", "quad": " ", "qquad": " "}
_SPELLINGS |= {"iff": "⇔", "implies": "⇒", "ne": "≠", "neq": "≠", "top": "⊤", "lvert": "|", "rvert": "|"}
_SPELLINGS |= {"ast": "*", "%": "%", " ": " "}


def printable(text: str) -> str:
    """Replaces one character by one, so columns still count."""
    return _UNSAFE.sub(lambda found: " " if found[0] in "\t\n\r" else "\ufffd", text)


def readable(text: str) -> str:
    """A sentence with formulas in $...$, on one line."""
    return printable(re.sub(r"\$([^$]+)\$", lambda found: to_unicode(found[1]), text))


def to_unicode(latex: str) -> str:
    """An unknown command stays as it is, and braces become brackets wherever they group."""
    try:
        text = _sequence(deque(_TOKEN.findall(latex)))
    except RecursionError:
        text = latex
    text = re.sub("[≤≥≠≈∈⇒⇔·×]", r" \g<0> ", text)
    return printable(re.sub(r"(?<=[(\[⟨]) | (?=[)\]⟩,;])", "", " ".join(text.split())))


def _sequence(tokens: deque[str], closer: str | None = None) -> str:
    text = ""
    while tokens and tokens[0] != closer:
        text += _item(tokens)
    if tokens:
        tokens.popleft()
    return text


def _argument(tokens: deque[str]) -> str:
    while tokens and tokens[0].isspace():
        tokens.popleft()
    return _item(tokens).strip() if tokens else ""


def _bracketed(text: str) -> str:
    text = text.replace("∂ ", "∂")
    return text if _SIMPLE.fullmatch(text) else f"({text})"


def _item(tokens: deque[str]) -> str:
    token = tokens.popleft()
    if token == "{":
        return _sequence(tokens, "}")
    if token in _SCRIPTS:
        script = _argument(tokens)
        if all(character in _SCRIPTS[token] for character in script):
            return "".join(_SCRIPTS[token][character] for character in script)
        return token + (script if script.isalpha() and token == "_" else _bracketed(script)) + _gap(tokens)
    if token.startswith("\\"):
        return _command(token[1:].rstrip("*"), tokens)
    return {"&": ", ", "~": " "}.get(token, token)


def _gap(tokens: deque[str]) -> str:
    """Without one, the y of x_k y would seem to be part of the index."""
    return " " if tokens and (tokens[0].isalnum() or tokens[0] == "{" or tokens[0][1:].isalpha()) else ""


def _command(name: str, tokens: deque[str]) -> str:
    if name in ("frac", "dfrac", "tfrac"):
        quotient = f"{_bracketed(_argument(tokens))}/{_bracketed(_argument(tokens))}"
        following = next((token for token in tokens if not token.isspace()), "")
        return quotient if _ENDS_TERM.fullmatch(following) else f"({quotient})"
    if name in ("binom", "dbinom", "tbinom"):
        return f"binom({_argument(tokens)}, {_argument(tokens)})"
    if name == "sqrt":
        degree = _sequence(tokens, "]")[1:] if tokens and tokens[0] == "[" else ""
        radicand = _argument(tokens)
        radicand = radicand if radicand.isdecimal() or len(radicand) == 1 else f"({radicand})"
        return f"{radicand}^(1/{degree})" if degree else f"√{radicand}{_gap(tokens)}"
    if name in _ACCENTS:
        return unicodedata.normalize("NFC", _bracketed(_argument(tokens)) + _ACCENTS[name])
    if name == "mathbb":
        letter = _argument(tokens)
        return dict(zip("RNZQC", "ℝℕℤℚℂ", strict=True)).get(letter, letter)
    if name.startswith(("begin", "end")) and name.endswith("}"):
        return "[" if name.startswith("begin") else "]"
    if _SILENT.fullmatch(name) or _FONT.fullmatch(name):
        return ""
    if _WORD.fullmatch(name):
        return f" {name}{_gap(tokens)}"
    return _SPELLINGS.get(name) or _symbols().get(name) or f"\\{name}" + "".join(_braced_arguments(tokens))


def _braced_arguments(tokens: deque[str]) -> list[str]:
    arguments = []
    while tokens and tokens[0] == "{":
        arguments.append(f"{{{_item(tokens)}}}")
    return arguments


@cache
def _symbols() -> dict[str, str]:
    """pylatexenc's table of symbols. Its own conversion drops the grouping of fractions and exponents."""
    from pylatexenc.latex2text import get_default_latex_context_db

    replacements = {spec.macroname: spec.simplify_repl for spec in get_default_latex_context_db().iter_macro_specs()}
    return {name: text for name, text in replacements.items() if isinstance(text, str) and len(text) == 1}
