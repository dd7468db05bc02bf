"""The evidence behind each proved and refuted result, in a form that can be checked again with no search."""

from percproof.checking.certificates.rechecking import Recheck, recheck
from percproof.checking.certificates.writing import SUFFIX, render_certificates

__all__ = ["SUFFIX", "Recheck", "recheck", "render_certificates"]
