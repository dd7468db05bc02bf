"""Results by the keys of their jobs, kept between runs.

Each version of our code and of the engines has one file, to which lines are only appended, so that runs can share it
with no lock. A line is a checksum, a key and JSON. One that is torn or altered fails its checksum, and is not used.
A large value has a file to itself, in a slot that the next one takes over.
"""

import os
import re
import sys
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import percproof
from percproof.files import write_atomically

MAX_BYTES = 64_000_000
VERSIONS_KEPT = 3
SLOTS_KEPT = 1000
_PREFIX, _SLOTS = "evidence-v1-", "meanings-v1"
# The folder that records an installed package is named for its version. Importing `importlib.metadata` takes longer.
_ENGINE_RECORD = re.compile(
    r"(sympy|mpmath|numpy|scipy|python_flint|z3_solver|hypothesis|cvxpy|clarabel|highspy)-.*\.(dist|egg)-info", re.I
)
_MARKERS = {
    ".gitignore": "*\n",
    "CACHEDIR.TAG": "Signature: 8a477f597d28d172789f06886806bc55\n# This folder is percproof's cache.\n",
}


def digest(*parts: bytes) -> bytes:
    return sha256(b"\0".join(parts)).hexdigest()[:32].encode()


def code_digest() -> bytes:
    """Changes whenever the same job could give another result."""
    parts = [sys.version.encode()]
    for folder in sys.path:
        with suppress(OSError):
            parts += map(os.fsencode, sorted(filter(_ENGINE_RECORD.fullmatch, os.listdir(folder or "."))))
    for folder, subfolders, names in os.walk(os.path.dirname(percproof.__file__)):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        for name in sorted(name for name in names if name.endswith((".py", ".toml"))):
            with open(os.path.join(folder, name), "rb", buffering=0) as file:
                parts.append(file.read())
    return digest(*parts)


class Cache:
    """No fault of the file system reaches the caller: at worst, nothing is remembered."""

    def __init__(self, folder: Path) -> None:
        self._version = code_digest()
        self._file = folder / f"{_PREFIX}{self._version.decode()}.log"
        self._lines: dict[bytes, bytes] = {}
        self._prepared = False
        with suppress(OSError):
            if self._file.stat().st_size > MAX_BYTES:
                self._file.unlink()
            self._lines = {line[33:65]: line for line in self._file.read_bytes().split(b"\n")}
            os.utime(self._file)

    @property
    def is_warm(self) -> bool:
        return bool(self._lines)

    def get(self, key: bytes) -> bytes | None:
        line = self._lines.get(key, b"")
        return line[66:] if line[:32] == digest(self._version, line[33:]) else None

    def put(self, key: bytes, value: bytes) -> None:
        entry = key + b" " + value
        with suppress(OSError):
            self._prepare()
            # One write, which starts a new line even if the last was cut short.
            with self._file.open("ab", buffering=0) as file:
                file.write(b"\n" + digest(self._version, entry) + b" " + entry)

    def get_whole(self, slot: bytes, key: bytes) -> bytes | None:
        with suppress(OSError):
            content = self._slot(slot).read_bytes()
            if content[:32] == digest(self._version, key, content[32:]):
                return content[32:]
        return None

    def put_whole(self, slot: bytes, key: bytes, value: bytes) -> None:
        with suppress(OSError):
            self._prepare()
            write_atomically(self._slot(slot), digest(self._version, key, value) + value)

    def _slot(self, slot: bytes) -> Path:
        return self._file.parent / _SLOTS / slot.decode()

    def _prepare(self) -> None:
        if self._prepared:
            return
        self._prepared, folder = True, self._file.parent
        folder.mkdir(parents=True, exist_ok=True)
        # A folder that holds anything of the user's must not be hidden from git or from backups.
        if all(name in _MARKERS or name.startswith((_PREFIX, _SLOTS)) for name in os.listdir(folder)):
            for name, text in _MARKERS.items():
                (folder / name).write_text(text)
        others = [file for file in folder.glob(f"{_PREFIX}*.log") if file != self._file]
        _keep_newest(others, VERSIONS_KEPT - 1)
        _keep_newest(list(folder.glob(f"{_SLOTS}/[!.]*")), SLOTS_KEPT)


def _keep_newest(files: list[Path], count: int) -> None:
    for file in sorted(files, key=os.path.getmtime, reverse=True)[count:] if len(files) > count else ():
        file.unlink()
