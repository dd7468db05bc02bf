"""The author's text around a tree's spans: which brackets enclose a node, and whether its text is its own."""

import re

from percproof.expr.tree import Expr, Span

_SIZE = r"(?:\\(?:left|right|[bB]igg?[lr]?)\s*)?"
_OPENER = re.compile(rf"{_SIZE}(?:[(\[（]|\\\{{|(?<!\\)\{{)\s*\Z")
_CLOSER = re.compile(rf"\s*{_SIZE}(?:[)\]）]|\\?\}})")
_BRACKET = re.compile(r"\\\\|\\[{}]|[(){}\[\]（）]")
_PLUS_MINUS = re.compile(r"(?:\\pm(?![a-z])|\\mp(?![a-z])|[±∓])\s*")
_REACH = 40  # how far back an opening bracket is sought


class SourceText:
    def __init__(self, text: str, root: Expr) -> None:
        self.text = text
        self._nodes = [(node, node.span) for node in root.walk() if node.span]

    def own_span(self, node: Expr) -> Span | None:
        """Where the node is written, with balanced brackets, if nothing else is written there too, as in a macro."""
        if not node.span or node.span[0] == node.span[1]:
            return None
        start, end = node.span
        inside = {id(part) for part in node.walk()}
        for other, (first, last) in self._nodes:
            if start <= first < last <= end and id(other) not in inside and (other, (first, last)) != (node, node.span):
                return None
        sign = node.op != "neg" and _PLUS_MINUS.match(self.text, start)
        return self._balanced(sign.end() if sign else start, end)

    def _opener_before(self, position: int) -> re.Match[str] | None:
        return _OPENER.search(self.text, max(position - _REACH, 0), position)

    def _balanced(self, start: int, end: int) -> Span | None:
        depth = lowest = 0
        for bracket in _BRACKET.findall(self.text, start, end):
            depth += (bracket[-1] in "({[（") - (bracket[-1] in ")}]）")
            lowest = min(lowest, depth)
        for _ in range(-lowest):
            if not (opener := self._opener_before(start)):
                return None
            start = opener.start()
        for _ in range(depth - lowest):
            if not (closer := _CLOSER.match(self.text, end)):
                return None
            end = closer.end()
        return start, end

    def with_brackets(self, span: Span) -> Span:
        """The span with the visible brackets that are around it, if any."""
        opener, closer = self._opener_before(span[0]), _CLOSER.match(self.text, span[1])
        if opener and closer and opener.group().strip() != "{":
            return opener.start(), closer.end()
        return span
