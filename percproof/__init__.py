"""A spell-checker for the mathematics in lecture notes."""

from importlib import import_module

TYPE_CHECKING = False  # type checkers take it for true; `typing` itself is slow to import
if TYPE_CHECKING:
    from percproof.api import Report, Result, Verification, check, verify
    from percproof.errors import UsageError
    from percproof.matching import LabelledFormula, formula

__all__ = ["LabelledFormula", "Report", "Result", "UsageError", "Verification", "check", "formula", "verify"]

# Each name is imported on first use, because the command line and the pytest plugin import this package too.
_HOMES = {
    **dict.fromkeys(["Report", "Result", "Verification", "check", "verify"], "api"),
    **dict.fromkeys(["LabelledFormula", "formula"], "matching"),
    "UsageError": "errors",
}

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
