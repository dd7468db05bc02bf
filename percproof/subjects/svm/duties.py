"""A maximisation is the dual of the minimisation before it, piece by piece."""

from collections.abc import Iterator

from percproof.evidence import Finding
from percproof.expr.tree import Expr
from percproof.subjects import Obligation, Passage
from percproof.subjects.svm.problems import pairings
from percproof.subjects.svm.vocabulary import Trees

# What each kind of piece is, and its name without and with a feature map.
_PIECES = {
    "objective": ("the objective of the primal's dual", "dual-of-printed-primal", "kernel-dual-of-printed-primal"),
    "box": ("a bound in the primal's dual", "dual-box", "kernel-dual-box"),
    "equality": ("a constraint of the primal's dual", "dual-equality-vs-bias", "kernel-dual-equality"),
    "weights": ("the primal's solution, from the dual's", "weights-from-dual", "kernel-weights-from-dual"),
}


def dual_obligations(passage: Passage) -> Iterator[Obligation]:
    for pairing in pairings(passage.statements):
        for number, (statement, tree) in enumerate(zip(pairing.pieces, pairing.dual, strict=True)):
            kind = _kind(tree)
            description, linear_name, kernel_name = _PIECES[kind]
            yield Obligation(
                statement=statement,
                description=description,
                name=kernel_name if pairing.vocabulary.mapped else linear_name,
                check=check_piece,
                arguments=(pairing.primal, pairing.dual, number),
                causes=pairing.pieces[:1] if kind in ("box", "weights") else (),
            )


def check_piece(primal: Trees, dual: Trees, number: int) -> Finding:
    from percproof.subjects.svm.duality import judge

    return judge(primal, dual, number)


def _kind(tree: Expr) -> str:
    if tree.op in ("rel", "forall"):
        return "equality" if tree.name == "=" else "box"
    return "objective" if tree.op == "maximise" else "weights"
