"""Support vector machines: the margin, the hinge loss, and the primal and dual problems, linear and with a kernel."""

from percproof.subjects import Duty, Figure, Subject
from percproof.subjects.deferring import deferred
from percproof.subjects.svm.theorems import THEOREMS

_LABELS, _DRAWING = f"{__name__}.labels", f"{__name__}.figures"
_SVM = r"(?<![a-z])SVMs?(?![a-z])|support[\s-]+vector|支持向量|(?:hard|soft)[\s-]+margin|[硬软]间隔"
_DUAL = r"\bdual(?:ity)?\b|对偶"

SUBJECT = Subject(
    name="svm",
    terms=[_SVM],
    roles=deferred(f"{__name__}.roles", "obligations"),
    duties=[
        Duty(terms=["margin|间隔"], obligations=deferred(_LABELS, "margin_obligations")),
        Duty(terms=["hinge|合页|铰链"], obligations=deferred(_LABELS, "hinge_obligations")),
        Duty(terms=[r"\^\{?t\b"], obligations=deferred(_LABELS, "transposes")),
    ],
    theorems=THEOREMS,
    figures=[
        Figure(
            name="optimal-margin",
            caption="The separator of least norm. Its support vectors are the points at exactly the margin's distance.",
            terms=["margin|间隔", "distance|距离"],
            draw=deferred(_DRAWING, "draw_margin"),
        ),
        Figure(
            name="primal-and-dual",
            caption=(
                "Exact optima on six points of a line. A primal and its dual agree, unless one is rescaled. The "
                "consistent primal has half the squared norm, a bias, and the constant as the price of slack."
            ),
            terms=["primal|原(?:始)?问题", _DUAL],
            draw=deferred(_DRAWING, "draw_duality"),
        ),
    ],
)
