"""Files become text, and a document's project says which other files it may draw on."""

import sys
from pathlib import Path

MAX_BYTES = 50_000_000


class UnreadableError(Exception):
    """A file that cannot be checked. The message is one line, and starts with the path."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(path, reason)
        self.path = path
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


class FoundPath(str):
    """A path that remembers the folder in which the user asked us to look for it."""

    folder: Path

    @classmethod
    def under(cls, folder: Path, path: str) -> "FoundPath":
        found = cls(path)
        found.folder = folder
        return found


def load(path: str, encoding: str) -> str:
    """The text of a file, or of standard input for "-"."""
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
    binary = UnreadableError(path, "this is a binary file; if it is UTF-16 text, pass --encoding utf-16")
    try:
        text = data.decode(encoding)
    except LookupError:
        raise UnreadableError(path, f"--encoding {encoding} is not a known text encoding") from None
    except UnicodeError:
        if b"\0" in data:
            raise binary from None
        raise UnreadableError(path, f"not valid {encoding.upper()}; name its encoding with --encoding") from None
    if "\0" in text:
        raise binary
    return normalise(text)


def normalise(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def repository_of(folder: Path) -> Path | None:
    return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), None)


class Project:
    """The enclosing git repository, else the current folder or the folder given. Nothing outside it is read."""

    def __init__(self, path: str, encoding: str) -> None:
        self.file = Path(path).resolve()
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
        raise UnreadableError(name, "no such file" if candidates[0] in inside else "outside the project")

    def load(self, file: Path) -> str:
        if not file.resolve().is_relative_to(self.root):
            raise UnreadableError(file.name, "outside the project")
        try:
            return load(str(file), self.encoding)
        except UnreadableError as error:
            raise UnreadableError(file.name, error.reason) from None
