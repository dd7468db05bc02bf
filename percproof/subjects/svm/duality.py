"""Each piece of a printed dual, judged against the dual of the printed primal.

A piece is judged on its own account: it is put into the derived dual, in which every other piece is right.
"""

from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

from msgspec.structs import replace

from percproof.engines.convex import NotQuadratic, certificate
from percproof.evidence import Finding
from percproof.expr.tree import Expr
from percproof.subjects.svm.algebra import a, constant_tree, degree, each, y
from percproof.subjects.svm.comparing import Contest
from percproof.subjects.svm.lagrangian import Unbounded, derive
from percproof.subjects.svm.matching import Match, best_match, squared
from percproof.subjects.svm.mending import edit, primal_of
from percproof.subjects.svm.pieces import Piece, piece
from percproof.subjects.svm.samples import optimum
from percproof.subjects.svm.vocabulary import SLACK, NotUnderstood, Trees, identify, is_problem_part
from percproof.subjects.svm.wording import Wording, value_of

PROOF = "Lagrangian in sympy, confirmed by exact optima"
GAP = "exact duality gap"
SQUARE = "the primal's norm is squared"


def judge(primal: Trees, dual: Trees, stated: Trees, number: int) -> Finding:
    """`dual` is the objective, the constraints and perhaps the value of the weights. `number` picks one of them."""
    try:
        return _case(primal, dual, stated).finding(number)
    except (NotUnderstood, NotQuadratic) as reason:
        return Finding("unknown", "Lagrangian in sympy", f"Not compared with the primal: {reason}.")


@lru_cache(maxsize=16)
def _case(primal: Trees, dual: Trees, stated: Trees) -> "_Case":
    return _Case(primal, dual, stated)


class _Case:
    def __init__(self, primal: Trees, dual: Trees, stated: Trees) -> None:
        self.source, self.stated = dual, stated
        self.vocabulary = identify(primal, dual)
        self.say = Wording(self.vocabulary)
        self.primal = tuple(map(self.vocabulary.primal, primal))
        self.printed = {0: self._read(0)}
        for number in range(1, len(dual)):
            with suppress(NotUnderstood):
                self.printed[number] = self._read(number)
        self.pieces = [part for _, part in self.printed.values()]
        self.complete = all(k in self.printed for k, tree in enumerate(dual) if is_problem_part(tree))
        self.as_printed = tuple(tree for tree, part in self.printed.values() if part.kind != "weights")

    def _read(self, number: int) -> tuple[Expr, Piece]:
        tree = self.vocabulary.dual(self.source[number])
        return tree, piece(tree)

    @cached_property
    def unsquared(self) -> bool:
        """The printed objective is quadratic, which the dual of a plain norm never is."""
        quadratic = 2 in map(degree, self.pieces[0].terms)
        return quadratic and any(part.ball for part in derive(self.primal).pieces)

    @cached_property
    def intended(self) -> Match:
        return best_match(squared(self.primal) if self.unsquared else [self.primal], self.pieces)

    @cached_property
    def actual(self) -> Match:
        """Without slacks, squaring the norm changes no solution."""
        if self.unsquared and SLACK in self.vocabulary.names:
            return best_match([self.primal], [derive(self.primal).pieces[0]])
        return self.intended

    def finding(self, number: int) -> Finding:
        tree, printed = self._read(number)
        if any(part.kind == ">=" and a(each) * y(each) in part.terms for part in self.pieces):
            raise NotUnderstood("the multipliers carry the signs of the labels")
        try:
            actual, intended = self.actual, self.intended
        except Unbounded:
            if number:
                raise NotUnderstood("the primal has no minimum") from None
            contest = Contest(self.primal, self.as_printed, self.vocabulary.constants)
            return self._gap(contest, "The primal has a negative coefficient: it has no minimum, and so no dual.")
        if actual.dual.has(printed):
            return (number == 0 and self._missing_constraint()) or self._proof(tree, printed)
        if not self.complete:
            raise NotUnderstood("the dual has a constraint of another kind, and may be that of another problem")
        if actual is not intended and number == 0:
            return self._unsquared_objective(tree)
        if actual is not intended and intended.dual.has(printed):
            return self._needs_square(tree, printed)
        if intended.dual.needs_bias(printed):
            return self._needs_bias(tree, printed)
        return self._wrong(number, tree, printed)

    def _proof(self, tree: Expr, printed: Piece) -> Finding:
        match = self.actual
        # All the pieces that are right are confirmed together, as the author wrote them.
        dual = tuple(
            next((written for written, own in self.printed.values() if own.agrees(part)), part.tree())
            for part in match.dual.pieces
            if part.kind != "weights"
        )
        contest = self._contest(match, tree, printed)
        agreed = (replace(contest, dual=dual) if tree in dual or contest.weights else contest).agreement()
        if not agreed:
            raise NotUnderstood("the derivation gives it, but exact optima did not confirm that")
        notes = ["It is what the Lagrangian of the primal gives, for any number of points in any dimension."]
        if match.primal != self.primal:
            notes.append("The norm was squared first, which with a hard margin changes no solution.")
        if (match.factor, match.unit) != (1, 1):
            factor, unit = (self.say.formula(constant_tree(value)) for value in (match.factor, match.unit))
            notes.append(f"The primal is multiplied by {factor}, and its multipliers are {unit} times those printed.")
        steps = (
            f"The primal: {self.say.problem(match.primal)}.",
            "Its Lagrangian has a multiplier for each constraint, and is minimised over each unknown in turn.",
            f"That leaves the dual: {self.say.problem(match.dual.problem)}.",
            f"The two optima, in exact rationals, are equal on every data set tried ({len(agreed)}).",
        )
        pairs = certificate(*((found.left, found.right) for found in agreed))
        return Finding("proved", PROOF, " ".join(notes), len(agreed), steps=steps, certificate=pairs)

    def _missing_constraint(self) -> Finding | None:
        """Not refuted, since the author may have stated it in words."""
        derived = self.actual.dual.constraints
        absent = [part for part in derived if not any(part is self._counterpart(self.actual, p) for p in self.pieces)]
        for tree in self.stated:
            with suppress(NotUnderstood):
                absent = [part for part in absent if not part.agrees(piece(self.vocabulary.dual(tree)))]
        if not absent or not self.complete or not self.source[1:]:
            return None
        kept = tuple(part.tree() for part in derived if part not in absent)
        contest = replace(self._contest(self.actual, *self.printed[0]), dual=(self.printed[0][0], *kept))
        needed = " and ".join(self.say.formula(part.tree()) for part in absent)
        message = f"The objective is right, but the dual also needs {needed}."
        return self._gap(contest, message, condition=needed, fix=f"Add {needed} to the constraints.")

    def _unsquared_objective(self, tree: Expr) -> Finding:
        contest = self._contest(self.intended, tree, self.pieces[0])
        contest = replace(contest, primal=self.intended.times_factor(self.primal))
        message = (
            "A quadratic objective comes from a squared norm, and the primal's is not squared. "
            "The optima differ even with the dual's constraints mended, as they are in the witness"
        )
        if found := contest.gap():
            message += f" (as printed, the maximum is {value_of(optimum(self.as_printed, found.sample))})"
        message += f". The dual of the printed primal is: {self.say.problem(self.actual.dual.problem)}."
        fix = f"Square the norm in the primal: minimise {self.say.formula(self.intended.primal[0])}."
        if not self.intended.dual.has(self.pieces[0]):
            fix += f" The objective here is then {self.say.formula(self.intended.dual.problem[0])}."
        return self._gap(contest, message + self._belonging(), fix=fix)

    def _needs_square(self, tree: Expr, printed: Piece) -> Finding:
        contest = self._contest(self.actual, tree, printed)
        if printed.kind == "weights":
            contest = replace(contest, dual=self.as_printed)
        message = f"It holds for the primal that minimises {self.say.formula(self.intended.primal[0])}, not as printed."
        return self._gap(contest, message, condition=SQUARE, fix="Square the norm in the primal.")

    def _needs_bias(self, tree: Expr, printed: Piece) -> Finding:
        message = "This constraint comes from minimising over a bias, and the primal has none."
        fix = "Give the primal's margin constraint a bias, or drop this constraint."
        contest = self._contest(self.intended, tree, printed)
        return self._gap(contest, message + self._once_squared(), condition="the primal has a bias", fix=fix)

    def _wrong(self, number: int, tree: Expr, printed: Piece) -> Finding:
        contest = self._contest(self.intended, tree, printed)
        wanted = self._counterpart(self.intended, printed)
        if wanted is None:
            message = f"The dual of the primal has no such part. It is: {self.say.problem(self.intended.dual.problem)}."
            return self._gap(contest, message + self._once_squared() + self._belonging())
        is_negated = self.source[number].op == "minimise"
        formula = self.say.formula((wanted.scaled(-1, 1) if is_negated else wanted).tree())
        message = f"The Lagrangian of the primal gives {formula} here.{self._once_squared()}{self._belonging()}"
        mend = edit(self.source[number], wanted, self.vocabulary)
        return self._gap(contest, message, fix=f"Write {formula}.", edit=mend)

    def _gap(self, contest: Contest, message: str, condition: str = "", **advice: Any) -> Finding:
        found = contest.gap()
        if found is None:
            raise NotUnderstood("it is not what the Lagrangian gives, but no data were found on which that matters")
        steps = (
            f"The primal: {self.say.problem(contest.primal)}.",
            f"The dual that it is compared with: {self.say.problem(contest.dual)}.",
        )
        return Finding(
            "conditional" if condition else "fails",
            GAP,
            message,
            condition=condition,
            witness=self.say.witness(found),
            steps=steps,
            certificate=certificate((found.left, found.right)),
            **advice,
        )

    def _contest(self, match: Match, tree: Expr, printed: Piece) -> Contest:
        """The primal against its derived dual, with one printed piece in its place."""
        primal, constants = match.times_factor(match.primal), self.vocabulary.constants
        if printed.kind == "weights":
            return Contest(primal, match.dual.problem, constants, tree)
        replaced = self._counterpart(match, printed)
        dual = tuple(tree if part is replaced else part.tree() for part in match.dual.pieces if part.kind != "weights")
        return Contest(primal, dual if replaced else (*dual, tree), constants)

    def _counterpart(self, match: Match, printed: Piece) -> Piece | None:
        """The derived piece that a printed one stands for."""
        derived = match.dual.pieces
        if not printed.is_constraint:
            return next((part for part in derived if part.kind == printed.kind), None)
        if match.dual.has(printed) or match.dual.needs_bias(printed):
            return next(filter(printed.agrees, derived), None)
        unclaimed = [part for part in match.dual.constraints if not any(map(part.agrees, self.pieces))]
        alike = [part for part in unclaimed if part.pointwise == printed.pointwise]
        return min(alike, key=lambda part: part.is_ceiling != printed.is_ceiling, default=None)

    def _once_squared(self) -> str:
        remark = " That is so even with the primal's norm squared, as it is in the witness."
        return remark if self.actual is not self.intended else ""

    def _belonging(self) -> str:
        owner = primal_of(self.pieces)
        return f" The printed dual belongs to: {self.say.problem(owner)}." if owner else ""
