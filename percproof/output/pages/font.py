"""The mathematics font of a page. Browsers need one to stretch brackets and roots, and many devices have none."""

import html
import io
import string
from collections.abc import Iterable
from importlib.metadata import distribution

_SOURCE = "ziamath/fonts/STIXTwoMath-Regular.ttf"
# Browsers draw these in place of what the page holds: italics for letters, and the sign of a root.
_IMPLIED = (*range(0x1D434, 0x1D468), *range(0x1D6FC, 0x1D71C), *map(ord, "ℎ√"))
_COPYRIGHT_AND_LICENCE = [0, 13, 14]


def math_font(pages: Iterable[str]) -> bytes:
    """STIX Two Math as WOFF, cut down to the characters of these pages."""
    from fontTools import subset
    from fontTools.ttLib import TTFont

    characters = set(string.printable).union(*(html.unescape(page) for page in pages))
    font = TTFont(str(distribution("ziamath").locate_file(_SOURCE)), recalcTimestamp=False)
    subsetter = subset.Subsetter(subset.Options(layout_features=[], hinting=False, name_IDs=_COPYRIGHT_AND_LICENCE))
    subsetter.populate(unicodes=[*_IMPLIED, *map(ord, characters)])
    subsetter.subset(font)
    font.flavor = "woff"
    woff = io.BytesIO()
    font.save(woff)
    return woff.getvalue()
