"""What a rule finds."""

from msgspec import Struct

from percproof.expr.tree import Span


class Mend(Struct, frozen=True):
    description: str
    span: Span  # in the document
    new: str


class Slip(Struct, frozen=True):
    span: Span  # in the document
    message: str
    mend: Mend | None = None
    is_certain: bool = False  # it contradicts what the text declares
    needs_claim: bool = False  # it is none in an equation that is there to be solved
