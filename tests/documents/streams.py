"""Short forms of a document's stream, to compare with."""

from percproof.documents.model import Boundary, Directive, Formula, Heading
from percproof.documents.reading import read_text


def formulas(document):
    return [piece for piece in document.pieces if isinstance(piece, Formula)]


def texs(text, format="markdown"):
    return [formula.tex for formula in formulas(read_text(text, format=format)) if not formula.problem]


def outline(text, format="markdown"):
    return " ".join(map(sketch, read_text(text, format=format).pieces))


def sketch(piece):
    match piece:
        case Heading():
            return f"<h{piece.level} {piece.text}>"
        case Boundary():
            return {"paragraph": "¶", "item": "•", "open": f"<{piece.name}>", "close": f"</{piece.name}>"}[piece.kind]
        case Formula():
            return f"$${piece.tex}$$" if piece.display else f"${piece.tex}$"
        case Directive():
            return f"[{' '.join([piece.keyword, *map(sketch, piece.pieces)])}]"
    return piece.text.strip()


def problems(document):
    return [(each.severity, each.position and each.position.line, each.message) for each in document.problems]
