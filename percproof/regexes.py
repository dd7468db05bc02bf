"""Patterns that are compiled when first used. Compiling is slow, and a run needs only some of them."""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(re.compile(*self._arguments), name))
        return found


def lazily(source: str, flags: int = 0) -> re.Pattern[str]:
    """It has a pattern's methods, but cannot be passed to the functions of `re`."""
    return cast("re.Pattern[str]", _Lazy(source, flags))
