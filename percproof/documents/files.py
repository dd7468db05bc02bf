"""Files become text, and a document's project says which other files it may draw on."""

import math
import sys
from pathlib import Path

MAX_BYTES = 50_000_000
# Among all of its code pages, charset-normalizer picks a wrong one for most short notes.
_ENCODINGS = ["utf_8", "cp1252", "latin_1", "gb18030", "utf_16"]
_WITH_NULLS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]


class UnreadableError(Exception):
    """A file that cannot be checked. The message is one line, and starts with the path."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(path, reason)
        self.path = path
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


class NoNotesError(UnreadableError):
    """One that holds no formulas anyway. It is a fault only if the user has named it."""


class FoundPath(str):
    """A path that remembers the folder in which the user asked us to look for it."""

    folder: Path

    @classmethod
    def under(cls, folder: Path, path: str) -> "FoundPath":
        found = cls(path)
        found.folder = folder
        return found


def load(path: str, encoding: str | None) -> str:
    """The text of a file, or of standard input for "-"."""
    return decode(path, read_bytes(path), encoding)[0]


def read_bytes(path: str) -> bytes:
    try:
        if path == "-":
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UnreadableError(path, (error.strerror or "cannot be read").lower()) from None
    if len(data) > MAX_BYTES:
        raise UnreadableError(path, f"the file is larger than the limit of {MAX_BYTES // 10**6} MB")
    return data


def decode(path: str, data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the encoding that it was read in."""
    encoding = encoding or encoding_of(data)
    try:
        text = data.decode(encoding) if encoding else ""
    except LookupError:
        raise UnreadableError(path, f"--encoding {encoding} is not a known text encoding") from None
    except UnicodeError:
        error = UnreadableError if b"$" in data or b"\\" in data else NoNotesError
        raise error(path, f"not valid {str(encoding).upper()}; name its encoding with --encoding") from None
    if not encoding or "\0" in text:
        plain = data.decode("utf-8", "replace")
        is_damaged = "$" in plain and plain.count("\ufffd") < len(plain) / 10  # notes with stray nulls, and no picture
        error = UnreadableError if is_damaged else NoNotesError
        raise error(path, "this is a binary file; if it is text, name its encoding with --encoding")
    return normalise(text), encoding


def encoding_of(data: bytes) -> str | None:
    from charset_normalizer import from_bytes  # slow to import

    # Its measure of mess counts mathematical symbols, so it must rule nothing out, least of all valid UTF-8.
    candidates = _WITH_NULLS if data.count(0) > len(data) / 10 else _ENCODINGS
    matches = from_bytes(data, threshold=math.inf, cp_isolation=candidates, preemptive_behaviour=False)
    best = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    return None if best is None else best.encoding


def normalise(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def repository_of(folder: Path) -> Path | None:
    return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), None)


class Shelf:
    """What one run has found out about the files that its documents draw on, so that none is looked into twice."""

    def __init__(self) -> None:
        self.texts: dict[Path, str] = {}
        self.sought: set[Path] = set()  # read or missed: a change to any of them may change a document
        self.main_files: dict[Path, list[Path]] = {}  # in each folder
        self.chapters: dict[Path, tuple[set[Path], set[str]]] = {}  # of a main file: those found, and those missed


class Project:
    """The enclosing git repository, else the current folder or the folder given. Nothing outside it is read."""

    def __init__(self, path: str, encoding: str | None, shelf: Shelf | None = None) -> None:
        self.file = Path(path).resolve()
        self.shelf = shelf or Shelf()
        self.encoding = encoding
        folder = self.file.parent
        given = [Path.cwd(), *([path.folder] if isinstance(path, FoundPath) else [])]
        outermost = next((above for above in reversed(folder.parents) if above in given), folder)
        self.root = repository_of(folder) or outermost

    def folders(self) -> list[Path]:
        """The document's folder and those above it, nearest first."""
        return [folder for folder in self.file.parents if folder.is_relative_to(self.root)]

    def find(self, name: str, suffix: str, beside: Path) -> Path:
        """The file that `name` means in the file `beside`. TeX runs in the main file's folder, which may be above."""
        names = [name] if name.endswith(suffix) else [name + suffix, name]
        try:
            candidates = [(folder / each).resolve() for folder in (beside.parent, *self.folders()) for each in names]
            inside = [candidate for candidate in candidates if candidate.is_relative_to(self.root)]
            if found := next((candidate for candidate in inside if candidate.is_file()), None):
                return found
        except (OSError, RuntimeError, ValueError):  # too long a name, a loop of links, a null character
            raise UnreadableError(name, "not a usable file name") from None
        self.shelf.sought.update(inside)
        raise UnreadableError(name, "no such file" if candidates[0] in inside else "outside the project")

    def load(self, file: Path) -> str:
        if not (real := file.resolve()).is_relative_to(self.root):
            raise UnreadableError(file.name, "outside the project")
        self.shelf.sought.add(real)
        if real not in self.shelf.texts:
            try:
                self.shelf.texts[real] = load(str(file), self.encoding)
            except UnreadableError as error:
                raise UnreadableError(file.name, error.reason) from None
        return self.shelf.texts[real]
