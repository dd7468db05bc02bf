"""Paths, and writing a file so that a reader, a crash or a full disk never leaves half of it."""

import os
from pathlib import Path

# Libraries look in the current folder first, as z3 does for its shared library and matplotlib for its settings.
# That folder may be a stranger's, so they are loaded from this one.
OWN_FOLDER = Path(__file__).absolute().parent


def relative(path: str | Path, start: str | Path = ".") -> str:
    """Absolute if there is no way from `start`, as between two drives of Windows, or if that is our own folder."""
    try:
        return os.path.abspath(path) if os.path.abspath(start) == str(OWN_FOLDER) else os.path.relpath(path, start)
    except ValueError:
        return os.path.abspath(path)


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not tempfile's: its files are private to their owner, and this one is the user's to share.
    temporary = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        temporary.write_bytes(content)
        temporary.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        temporary.unlink(missing_ok=True)
