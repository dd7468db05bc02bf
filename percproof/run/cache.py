"""Results by the keys of their jobs, kept between runs in the user's own cache folder.

A project has one log for each version of our code and of the engines. Lines are only appended to it, so that runs can
share it with no lock. A line is a checksum, a key and JSON. One that is torn or altered fails its checksum, and is not
used. A large value has a file to itself, in a slot that the next one takes over.
"""

import os
import re
import sys
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_cache_path

from percproof.documents.files import repository_of
from percproof.files import write_atomically

MAX_BYTES = 500_000_000
MAX_FILE_BYTES = 32_000_000  # a log is read whole, on every run
LEAST_FILE_BYTES = 50_000  # what a small file counts for, which bounds their number too
_OURS = re.compile(r"[0-9a-f]{32}\.(evidence|steps)")
# The folder that records an installed package is named for its version. Importing `importlib.metadata` takes longer.
_ENGINE_RECORD = re.compile(
    r"(sympy|mpmath|numpy|scipy|python_flint|z3_solver|hypothesis|cvxpy|clarabel|highspy|pint)-.*\.(dist|egg)-info",
    re.I,
)
_NOT_CODE = ("__pycache__", "demo", "output")  # nothing that is cached depends on these folders
_MARKERS = {
    ".gitignore": "*\n",
    "CACHEDIR.TAG": "Signature: 8a477f597d28d172789f06886806bc55\n# This folder is percproof's cache.\n",
}


def cache_folder() -> Path:
    chosen = os.environ.get("PERCPROOF_CACHE_DIR")
    return Path(os.path.abspath(os.path.expanduser(chosen))) if chosen else _users_folder()


def _users_folder() -> Path:
    return user_cache_path("percproof", appauthor=False)


def digest(*parts: bytes) -> bytes:
    return sha256(b"\0".join(parts)).hexdigest()[:32].encode()


def code_digest() -> bytes:
    """Changes whenever the same job or document could give another result."""
    parts = [sys.version.encode()]
    for folder in sys.path:
        with suppress(OSError):
            parts += map(os.fsencode, sorted(filter(_ENGINE_RECORD.fullmatch, os.listdir(folder or "."))))
    for folder, subfolders, names in os.walk(Path(__file__).parents[1]):
        subfolders[:] = sorted(name for name in subfolders if name[0] != "." and name not in _NOT_CODE)
        for name in sorted(name for name in names if name[0] != "."):  # tables of phrases are code too
            with suppress(OSError), open(os.path.join(folder, name), "rb", buffering=0) as file:
                parts.append(file.read())
    return digest(*parts)


class Cache:
    """No fault of the file system reaches the caller: at worst, nothing is remembered."""

    def __init__(self, folder: Path, project: Path) -> None:
        self._folder = folder
        checked = (project.resolve(), Path.cwd())
        is_inside = any(
            Path(path).is_relative_to(repository_of(each) or each)
            for each in checked
            for path in (os.path.abspath(folder), os.path.realpath(folder))
        )
        # A folder inside the project may have come with it. There, only what this user wrote has the right checksums.
        self._salt = digest(code_digest(), bytes(checked[0]), _secret() if is_inside else b"")
        self._log = folder / f"{digest(self._salt).decode()}.evidence"
        self._lines = {line[33:65]: line for line in _read(self._log).split(b"\n") if line}
        self._has_written = False

    @property
    def is_warm(self) -> bool:
        return bool(self._lines)

    def get(self, key: bytes) -> bytes | None:
        line = self._lines.get(key, b"")
        return line[66:] if line[:32] == digest(self._salt, line[33:]) else None

    def put(self, key: bytes, value: bytes) -> None:
        entry = key + b" " + value
        with suppress(OSError):
            self._prepare()
            with _open(self._log, "ab") as file:
                if file.tell() + len(entry) > MAX_FILE_BYTES:
                    file.truncate(0)
                # One write, which starts a new line even if the last was cut short.
                file.write(b"\n" + digest(self._salt, entry) + b" " + entry)

    def get_whole(self, slot: bytes, key: bytes) -> bytes | None:
        content = _read(self._slot(slot))
        return content[32:] if content[:32] == digest(self._salt, key, content[32:]) else None

    def put_whole(self, slot: bytes, key: bytes, value: bytes) -> None:
        with suppress(OSError):
            self._prepare()
            write_atomically(self._slot(slot), digest(self._salt, key, value) + value)

    def trim(self) -> None:
        """Drop the files that were used longest ago, down to the bound. Files that are not ours are left alone."""
        files = []
        with suppress(OSError):
            for name in filter(_OURS.fullmatch, os.listdir(self._folder) if self._has_written else ()):
                with suppress(OSError):  # another run may be trimming too
                    status = os.lstat(self._folder / name)
                    files.append((status.st_mtime, max(status.st_size, LEAST_FILE_BYTES), name))
        total = 0
        for _, size, name in sorted(files, reverse=True):
            if (total := total + size) > MAX_BYTES:
                with suppress(OSError):
                    os.unlink(self._folder / name)

    def _slot(self, slot: bytes) -> Path:
        return self._folder / f"{digest(self._salt, slot).decode()}.steps"

    def _prepare(self) -> None:
        if self._has_written:
            return
        self._has_written = True
        # A folder that was already there may hold the user's files, and must not be hidden from git or from backups.
        with suppress(FileExistsError):
            self._folder.mkdir(mode=0o700, parents=True)
            for name, text in _MARKERS.items():
                write_atomically(self._folder / name, text.encode())
        self.trim()  # now as well as at the end, which a run that is killed never reaches


def _open(path: Path, mode: str) -> BinaryIO:
    """Never through a link."""
    file: BinaryIO = open(  # type: ignore[assignment]  # noqa: SIM115
        path, mode, buffering=0, opener=lambda name, flags: os.open(name, flags | getattr(os, "O_NOFOLLOW", 0), 0o600)
    )
    return file


def _read(path: Path) -> bytes:
    """It also marks the file as used."""
    content = b""
    with suppress(OSError), _open(path, "rb") as file:
        content = file.read()
        os.utime(path)
    return content


def _secret() -> bytes:
    """Where it cannot be kept, each run has its own, and so remembers nothing."""
    path = _users_folder() / "secret"
    if not (secret := _read(path)):
        secret = os.urandom(16)
        with suppress(OSError):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(path, secret)
    return secret
