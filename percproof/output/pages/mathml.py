"""LaTeX to MathML that is safe in a page, and within MathML Core, which is all that Chromium draws."""

import html
import re
import unicodedata
from collections.abc import Iterator
from copy import copy
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain, repeat
from xml.etree.ElementTree import Element, SubElement, tostring

import nh3
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from percproof.output.pages.excerpts import is_active, split_formulas, without_labels

_TOKENS = {"mi", "mn", "mo", "mtext"}
_ROWS = {"mrow", "mstyle", "mtd", "msqrt"}
_SCRIPTS = {"msub", "msup", "msubsup", "munder", "mover", "munderover"}
_ATTRIBUTES = (
    "class mathvariant displaystyle scriptlevel linethickness columnalign width "
    "form stretchy symmetric accent movablelimits lspace rspace minsize maxsize"
)
_CLEANER = nh3.Cleaner(
    tags=_TOKENS | _ROWS | _SCRIPTS | {"math", "mfrac", "mroot", "mspace", "mpadded", "mphantom", "mtable", "mtr"},
    attributes={"*": set(_ATTRIBUTES.split())},
)

# latex2mathml lays out only some environments, and numbers the rows of `align`.
_ALIGNED = re.compile(
    r"\\(begin|end)\s*\{(?:align(?:ed)?at\*?\}\s*\{\d+|align(?:ed)?(?:at)?\*?|flalign\*?|eqnarray\*?|split)\}"
)
_SPELLINGS = (
    (re.compile(r"\\(?:begin|end)\s*\{(?:equation|displaymath|math)\*?\}|\\qedhere"), " "),
    (_ALIGNED, r"\\\1{align*}"),
    (re.compile(r"\\(begin|end)\s*\{(?:gather(?:ed)?|multline)\*?\}"), r"\\\1{matrix}"),
    (re.compile(r"\\(begin|end)\s*\{dcases\}"), r"\\\1{cases}"),
    (re.compile(r"\\\\\s*\[[-\d.]+\s*[a-z]{2}\]"), r"\\\\"),
    (re.compile(r"\\tag\*?\s*\{([^{}]*)\}"), r"\\qquad\\text{(\1)}"),
    (re.compile(r"\\mathrm\{(?=[a-zA-Z]\})"), r"\g<0> "),  # or a lone letter stays italic
    (re.compile(r"\\begin\{[pbBvV]matrix\}"), r"{\g<0>"),  # so that its brackets are only as tall as it is
    (re.compile(r"\\end\{[pbBvV]matrix\}"), r"\g<0>}"),
    (re.compile(r"(&\s*(?:[=<>]|\\(?:[lg]eq?|approx|equiv))\s*)&"), r"\1 "),
    (re.compile(r"(\\begin\{[a-z*]+\})\s*(?:\[[tb]\]|(?=\[))"), r"\1{}"),  # or a bracket is taken for an option
    (re.compile(r"\\not\s*="), r"\\neq "),
    (re.compile(r"\\arg(?![a-zA-Z])"), r"\\operatorname{arg}"),
    (re.compile(r"\\mathds\b"), r"\\mathbb"),
    (re.compile(r"(?<![\\|])\|\|"), r"\\|"),
)
_ENVIRONMENT = re.compile(r"\\begin\s*\{([a-zA-Z*]+)\}.*?\\end\s*\{\1\}|\\substack\s*\{.*?\}", re.DOTALL)
_WORDS = re.compile(r"\\(?:text[a-z]{0,6}|mbox)\s*\{((?:[^{}$]|\$[^$]*\$)*)\}")
_RELATIONS = set("=≠<>≤≥⩽⩾≈∼≃≡∝≔⇒⇐⇔⟹⟸⟺")
_OPENING, _CLOSING = set("([{⟨⌊⌈"), set(")]}⟩⌋⌉")
_FENCES = _OPENING | _CLOSING | set("|‖")
_BEFORE_A_SIGN = _RELATIONS | _OPENING | set(",;:→∈⋅×/")
_LONG_SUM = 8  # symbols, after which a line may also be broken at a plus or minus
_LONG_PRODUCT = 10  # characters, after which it may be broken between factors, if nothing else will do
_TIGHT = {"lspace": "0", "rspace": "0"}
_MISCAST = {"~": "∼", "*": "∗", "·": "⋅"}
_WITH_LIMITS = {"∑", "∏", "⋃", "⋂", "lim", "min", "max", "sup", "inf"}
_ACCENTS = {"→": "→", "^": "ˆ", "∼": "˜", "¯": "‾", "˙": "˙", "¨": "¨"}
# Chromium stretches none of these marks, so over several symbols the style sheet draws them.
_WIDE = {"―": "rule", "¯": "rule", "^": "hat", "ˇ": "check", "∼": "tilde", "→": "right", "←": "left", "↔": "both"}
_WIDE |= dict.fromkeys("⏞⏟", "brace")
_BREAK = Markup("<wbr/>")
NUMBER = "0"  # the class of a row's number. Those from 1 are for the signs of steps


@lru_cache(maxsize=4096)
def typeset(tex: str, display: bool = False) -> Markup:
    """A formula that cannot be typeset is shown as its source."""
    tree = _tree(tex, display)
    return _source(tex) if tree is None else _serialise(tree, display)


def typeset_numbered(tex: str, display: bool, styles: list[str]) -> Markup | None:
    r"""A sign in `\class{n}{...}` gets the number n over it, in the nth style."""
    tree = _tree(tex, display)
    if tree is None:
        return None
    classes = {str(number): style for number, style in enumerate(styles, 1)}
    for sign in [element for element in tree.iter() if element.get("class") in classes]:
        label = sign.attrib.pop("class")
        sign[:] = [copy(sign[0] if len(sign) == 1 else sign)]
        SubElement(sign, "mtext").text = chr(ord("①") + int(label) - 1) if int(label) <= 20 else label
        sign.tag, sign.text, sign.attrib = "mover", None, {"class": f"numbered {classes[label]}"}
    return _serialise(tree, display)


def typeset_change(before: str, after: str) -> tuple[Markup, Markup]:
    """Both formulas, with the symbols in which they differ marked."""
    old, new = _tree(before, True), _tree(after, True)
    if old is None or new is None:
        return typeset(before, True), typeset(after, True)
    old_parts, new_parts = ([e for e in tree.iter() if e.text or e.tag == "msqrt"] for tree in (old, new))
    matcher = SequenceMatcher(None, [e.text for e in old_parts], [e.text for e in new_parts], autojunk=False)
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if kind != "equal":
            for element in old_parts[old_start:old_end] + new_parts[new_start:new_end]:
                element.set("class", "changed")
    return _serialise(old, True), _serialise(new, True)


def typeset_text(text: str) -> Markup:
    """Plain text with formulas between dollars."""
    return Markup().join(typeset(part) if is_formula else part for part, is_formula in split_formulas(text))


def _source(tex: str) -> Markup:
    return Markup('<code class="tex">{}</code>').format(tex.strip())


def _tree(tex: str, display: bool) -> Element | None:
    if is_active(tex):
        return None
    tex = without_labels(tex)
    tex = _WORDS.sub(_lift_formulas, tex)
    for pattern, replacement in _SPELLINGS:
        tex = pattern.sub(replacement, tex)
    if re.search(r"(?<!\\)&|\\\\", _ENVIRONMENT.sub("", tex)):
        tex = rf"\begin{{align*}}{tex}\end{{align*}}"
    try:
        row = convert_to_element(tex if tex.strip() else "{}", display="block" if display else "inline")[0]
        _mend(row)
        return row
    except Exception:  # its own errors share no base class, and bad input also raises IndexError and StopIteration
        return None


def _lift_formulas(words: re.Match[str]) -> str:
    r"""`\text{if $x$}` becomes `\text{if }{x}`."""
    parts = list(split_formulas(words[1]))
    if len(parts) == 1:
        return words[0]
    return "".join(f"{{{part}}}" if is_formula else rf"\text{{{part}}}" for part, is_formula in parts if part)


def _mend(element: Element) -> None:
    for child in element:
        _mend(child)
    if element.tag in {"msub", "msup"} and len(element) > 2:  # the base is a binomial, in three parts
        base = Element("mrow")
        base[:], element[:-1] = element[:-1], [base]
    if element.tag in _SCRIPTS and element[0].get("minsize"):  # or Chromium leaves a \big bracket small
        base = Element("mrow", {"class": "big"})
        base[:], element[0] = [element[0], Element("mi")], base
    for script in element[1:] if element.tag in _SCRIPTS else ():
        for operator in script.iter("mo"):
            operator.attrib |= _TIGHT
    if element.tag in _TOKENS:
        _mend_token(element)
    elif element.tag in _ROWS:
        _show_arguments(list(element))
        element[:] = list(_spaced(list(element)))
    elif element.tag in {"mover", "munder"} and _is_wide(*element):
        element.attrib = {"class": f"wide {_WIDE[element[1].text or '']}"}
        element[1].attrib = {"stretchy": "true"}
    elif element.tag == "mover" and element[-1].tag == "mo" and element[-1].text in _ACCENTS:
        element.set("accent", "true")
        element[-1].text = _ACCENTS[element[-1].text or ""]
        element[-1].attrib = {"stretchy": "false", "class": "arrow" if element[-1].text == "→" else "accent"}
    elif element.tag in {"msub", "msubsup"} and element[0].text in _WITH_LIMITS:
        element.tag = "munder" if element.tag == "msub" else "munderover"
        element[0].set("movablelimits", "true")
    elif element.tag == "mtable" and any(cell.get("columnalign") == "right" for cell in element.iterfind("mtr/mtd")):
        element.attrib |= {"displaystyle": "true", "class": "aligned"}
    elif element.tag == "mtable":
        _rule(element)
    elif element.tag == "mpadded" and element.get("width", "").startswith("+"):
        element.attrib.clear()
    elif element.tag == "menclose":
        element.tag, element.attrib = "mrow", {"class": "boxed" if element.get("notation") == "box" else "struck"}


def _rule(table: Element) -> None:
    """MathML Core has no lines in a table, and those of an augmented or a block matrix say something."""
    columns, rows = (table.get(name, "").split() for name in ("columnlines", "rowlines"))
    for row, row_line in zip(table, chain(rows[: len(table) - 1], repeat("")), strict=False):
        for cell, line in zip(row, chain(columns[: len(row) - 1], repeat("")), strict=False):
            if "solid" in (line, row_line):
                cell.set("class", "ruled-right " * (line == "solid") + "ruled-under" * (row_line == "solid"))


def _is_wide(base: Element, mark: Element) -> bool:
    is_narrow = mark.text in _ACCENTS and len(base) < 2 and len("".join(_base(base).itertext())) < 2
    return mark.tag == "mo" and mark.text in _WIDE and not is_narrow


def _show_arguments(items: list[Element]) -> None:
    r"""An unknown command keeps its braces, or `\abs{x+y}` would look like a sum."""
    is_argument = False
    for item in items:
        if is_argument and item.tag == "mrow":
            item[:] = [Element("mtext", {"class": "tex"}), *item, Element("mtext", {"class": "tex"})]
            item[0].text, item[-1].text = "{}"
        else:
            is_argument = item.get("class") == "tex"


def _mend_token(token: Element) -> None:
    text = re.sub(r"&#x[0-9A-Fa-f]+;", lambda found: html.unescape(found[0]), token.text or "")
    text = text if token.tag == "mtext" else _MISCAST.get(text, text)
    variant = token.get("mathvariant", "normal")
    token.text = text if variant == "normal" else "".join(_styled(character, variant) for character in text)
    if token.tag == "mi" and len(text) == 1:
        if unicodedata.category(text)[0] == "P" or text in "±∼⟂⟹⟸⟺⟶⟵⩽⩾⨂⨁":
            token.tag = "mo"
            token.set("stretchy", "false")
        elif "Α" <= text <= "Ω":
            token.set("mathvariant", "normal")
    elif token.tag == "mo" and text in {"∞", "∂", "∇"}:
        token.tag = "mi"
        token.set("mathvariant", "normal")
    if token.get("minsize"):
        token.attrib |= {"symmetric": "true", "stretchy": "true"}
    if text == "∼":  # or Chromium takes it for a prefix
        token.set("form", "infix")
    elif re.fullmatch(r"\\[a-zA-Z]+", text):
        token.set("class", "tex")
    elif text in {"′", "″", "‴"}:
        token.set("class", "prime")
    if token.tag == "mo" and (text in _FENCES | {"/", "′", ".", "…"} or _is_name(token)):
        token.attrib |= _TIGHT


def _styled(character: str, variant: str) -> str:
    """MathML Core has no `mathvariant`: a bold or script letter is a character of its own."""
    style = variant.upper().replace("BOLD-", "BOLD ")
    letter = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(character, ""))
    for name in (f"MATHEMATICAL {style} {letter}", f"{style} {letter}"):
        try:
            return unicodedata.lookup(name)
        except KeyError:
            continue
    return character


def _base(element: Element) -> Element:
    is_wrapper = (
        element.tag in _SCRIPTS or (element.tag == "mrow" and len(element) == 1) or element.get("class") == "big"
    )
    return _base(element[0]) if is_wrapper and len(element) else element


def _is_name(element: Element) -> bool:
    return element.tag in _TOKENS and bool(re.fullmatch(r"[A-Za-z][A-Za-z\s]+", element.text or ""))


def _spaced(items: list[Element]) -> Iterator[Element]:
    """TeX's spacing, where MathML's differs: none after a sign, and a little around the name of a function."""
    for before, item in zip([None, *items], items, strict=False):
        if before is not None:
            left, right = _base(before), _base(item)
            if (before.text, item.text) == (":", "="):
                before.attrib |= {"lspace": "0.278em", "rspace": "0"}
                item.set("lspace", "0")
            elif item.text in {"−", "+", "±", "∓"} and left.text in _BEFORE_A_SIGN:
                item.set("form", "prefix")
            elif any(
                _is_name(one) and (other.tag != "mo" or _is_name(other))
                for one, other in ((left, right), (right, left))
            ):
                yield Element("mspace", width="0.167em")
        yield item


def _serialise(row: Element, display: bool) -> Markup:
    """A derivation is laid out by the style sheet and not as a table, so that its rows too can be broken."""
    while len(row) == 1 and row[0].tag == "mrow" and row[0].find("mo") is None:
        row = row[0]
    if len(row) != 1 or row[0].get("class") != "aligned":
        return _breakable(list(row), display)
    lines = []
    for first, *rest in filter(len, row[0]):
        number = _take_number([first, *rest][-1])
        right = [item for n, cell in enumerate(rest) for item in [Element("mspace", width="2em")] * (n % 2) + cell[:]]
        left = _breakable(list(first), True) + _BREAK if "".join(first.itertext()) else Markup()
        lines.append((left, _breakable(right, True), number))
    if len(lines) == 1:
        return Markup().join(lines[0])
    cells = Markup().join(Markup("<span><span>{}</span><span>{}</span>{}</span>").format(*line) for line in lines)
    return Markup('<span class="derivation">{}</span>').format(cells)


def _take_number(cell: Element) -> Markup:
    if len(cell) < 2 or cell[-1].get("class") != NUMBER:
        return Markup()
    number = "".join(cell[-1].itertext())
    del cell[-2:]  # and the space before it
    return Markup('<span class="number">{}</span>').format(number)


def _breakable(items: list[Element], display: bool) -> Markup:
    """Browsers do not break a formula. So it is cut into clauses at its wide spaces, and those into pieces."""
    clauses: list[list[Element]] = [[]]
    for item in items:
        clauses[-1].append(item)
        if item.tag == "mspace" and item.get("width") in {"1em", "2em"}:
            clauses.append([])
    parts = [_BREAK.join(_product(piece, display) for piece in _pieces(clause)) for clause in clauses if clause]
    return parts[0] if len(parts) == 1 else Markup().join(map(Markup('<span class="clause">{}</span>').format, parts))


def _pieces(items: list[Element]) -> Iterator[list[Element]]:
    piece: list[Element] = []
    depth = 0
    for item in items:
        symbol = _base(item).text
        is_outer = depth <= 0 and "lspace" not in item.attrib and item.get("form") != "prefix"
        if depth <= 0 and piece and "mtext" in (item.tag, piece[-1].tag) and _are_apart(piece[-1], item):
            yield piece
            piece = []
        elif (
            is_outer and len(piece) > 1 and (symbol in _RELATIONS or (symbol in {"+", "−"} and len(piece) > _LONG_SUM))
        ):
            yield piece
            piece = [Element("mi")]  # an empty operand keeps the operator's spacing
        piece.append(item)
        depth += (symbol in _OPENING) - (symbol in _CLOSING)
    yield piece


def _are_apart(left: Element, right: Element) -> bool:
    """Whether there is a space between them, and no operator whose spacing a break would change."""
    has_space = left.tag == "mspace" or (left.text or "")[-1:].isspace() or (right.text or "")[:1].isspace()
    return has_space and right.tag != "mo" and right.tag != "mspace"


def _product(items: list[Element], display: bool) -> Markup:
    runs: list[list[Element]] = [[]]
    depth = length = 0
    for item in items:
        if depth <= 0 and length > _LONG_PRODUCT and _starts_factor(runs[-1][-1], item):
            runs.append([Element("mi")] * (item.tag == "mo"))
            length = 0
        runs[-1].append(item)
        length += len("".join(item.itertext()))
        depth += (_base(item).text in _OPENING) - (_base(item).text in _CLOSING)
    math = _BREAK.join(_math(run, display) for run in runs)
    return Markup('<span class="clause">{}</span>').format(math) if runs[1:] else math


def _starts_factor(before: Element, item: Element) -> bool:
    left, right = _base(before), _base(item)
    is_complete = left.text in _CLOSING or left.tag == "mfrac"
    return right.text in {"⋅", "×"} or (is_complete and (right.tag != "mo" or right.text in {"∑", "∏", "∫"}))


def _math(items: list[Element], display: bool) -> Markup:
    math = Element("math", displaystyle="true" if display else "false")
    math.extend(items)
    return Markup(_CLEANER.clean(tostring(math, encoding="unicode", short_empty_elements=False)))
