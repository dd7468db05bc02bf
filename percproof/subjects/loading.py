"""Finds a subject by name or path."""

import importlib
import importlib.util
import sys
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType

from percproof.subjects.parts import Subject

BUILT_IN = ("perceptron", "svm")
ENTRY_POINTS = "percproof.subjects"


class SubjectError(ValueError):
    """A subject that cannot be found or loaded, or whose own formulas cannot be read."""


def key_of(name: str) -> str:
    """What loads the subject from any folder."""
    return str(Path(name).resolve()) if name.endswith(".py") else name


@cache
def module_of(key: str) -> ModuleType:
    try:
        if key in BUILT_IN:
            return importlib.import_module(f"percproof.subjects.{key}")
        return _from_file(Path(key)) if key.endswith(".py") else _from_entry_point(key)
    except SubjectError:
        raise
    except Exception as error:
        raise SubjectError(f"the subject {key} failed to load: {type(error).__name__}: {error}") from error


def load_subject(key: str) -> Subject:
    subject = getattr(module_of(key), "SUBJECT", None)
    if not isinstance(subject, Subject):
        raise SubjectError(f"{key} does not define SUBJECT = Subject(...)")
    return subject


def code_of(key: str) -> str:
    """A digest of a plug-in's source, so that cached evidence does not outlive a change to it."""
    if key in BUILT_IN:
        return ""
    file = Path(module_of(key).__file__ or "")
    files = [file] if key.endswith(".py") or not module_of(key).__package__ else sorted(file.parent.rglob("*.py"))
    return sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


def _from_file(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"percproof_subject_{sha256(bytes(path)).hexdigest()[:12]}", path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise SubjectError(f"{path}: no such file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    writing, sys.dont_write_bytecode = sys.dont_write_bytecode, True  # leave no __pycache__ in the user's folder
    try:
        spec.loader.exec_module(module)
    finally:
        sys.dont_write_bytecode = writing
    return module


def _from_entry_point(name: str) -> ModuleType:
    from difflib import get_close_matches
    from importlib.metadata import entry_points

    installed = {entry.name: entry for entry in entry_points(group=ENTRY_POINTS)}
    if name not in installed:
        names = [*BUILT_IN, *installed]
        close = get_close_matches(name, names, n=1)
        advice = f"did you mean {close[0]}?" if close else f"choose from {', '.join(names)}, or give a .py file"
        raise SubjectError(f"unknown subject {name!r}; {advice}")
    return importlib.import_module(installed[name].module)
