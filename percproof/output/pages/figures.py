"""A subject's figures, as SVG that has the same bytes on every run."""

import io
import warnings
from contextlib import chdir

from msgspec import Struct

from percproof.files import OWN_FOLDER
from percproof.results import Illustration

_STYLE = {
    "svg.hashsalt": "percproof",  # ids are otherwise random
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


class Drawing(Struct, frozen=True):
    illustration: Illustration
    svg: bytes  # empty if it could not be drawn
    failure: str = ""


def draw(illustration: Illustration) -> Drawing:
    with chdir(OWN_FOLDER):
        from matplotlib import style
        from matplotlib.figure import Figure

    svg = io.BytesIO()
    try:
        with style.context(["default", _STYLE]), warnings.catch_warnings(action="ignore"):
            figure = Figure(figsize=(6.8, 3.8), layout="constrained")
            illustration.draw(figure)
            figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": "percproof"})
    except Exception as error:  # a subject's code, which must not cost the report
        return Drawing(illustration, b"", f"This figure could not be drawn ({type(error).__name__}: {error}).")
    return Drawing(illustration, svg.getvalue())
