"""The files of a git revision. The repository may be a stranger's, so git is asked only for stored objects: those
commands run no hook, filter, textconv or fsmonitor, and are not let fetch what a partial clone lacks."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from msgspec import Struct

from percproof.documents.files import MAX_BYTES, repository_of
from percproof.errors import UsageError

_OPTIONS = ("--no-pager", "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")
_NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_TERMINAL_PROMPT": "0"}
_LINK = b"120000"
_SECONDS = 120


class Revision(Struct, frozen=True):
    repository: Path
    commit: str

    @classmethod
    def named(cls, name: str, path: str) -> "Revision":
        """In the repository that holds `path`."""
        if not name or name.startswith("-") or not name.isprintable():
            raise UsageError(f"--since takes a git revision, such as main or HEAD~1, and not {name!r}")
        if not (repository := repository_of(Path(path).resolve())):
            raise UsageError(f"--since needs a git repository, and {path} is in none")
        failure = f"git knows no commit {name}; a shallow clone has to fetch it first"
        commit = _git(repository, "rev-parse", "--verify", "--quiet", f"{name}^{{commit}}", failure=failure)
        if not commit.strip().isalnum():  # as for ^main, which excludes a commit
            raise UsageError(f"--since takes one commit, and not {name}")
        return cls(repository, commit.decode().strip())

    def extract(self, folder: Path, is_wanted: Callable[[Path], bool]) -> list[Path]:
        """Writes the wanted files into an empty folder. Paths are from the top of the repository."""
        entries = [entry for entry in self._entries() if is_wanted(entry[0]) or entry[1] == _LINK]
        asked = b"".join(blob + b"\n" for _, _, blob in entries)
        stream = BytesIO(_git(self.repository, "cat-file", "--batch", asked=asked))
        (folder / ".git").mkdir()  # it marks the top of a project
        links = {}
        for path, mode, _ in entries:
            content = stream.read(int(stream.readline().split()[2]) + 1)[:-1]
            with suppress(OSError):  # a name that this system cannot hold
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                if mode == _LINK:
                    links[folder / path] = os.fsdecode(content)
                else:
                    (folder / path).write_bytes(content)
        for link, target in links.items():  # last, so that nothing is written through one
            with suppress(OSError, ValueError):
                if all(Path(os.path.realpath(end)).is_relative_to(folder) for end in (link, link.parent / target)):
                    link.symlink_to(target)
        return [path for path, _, _ in entries]

    def _entries(self) -> Iterator[tuple[Path, bytes, bytes]]:
        for line in _git(self.repository, "ls-tree", "-r", "-l", "-z", "--full-tree", self.commit).split(b"\0")[:-1]:
            facts, _, name = line.partition(b"\t")
            (mode, kind, blob, size), path = facts.split(), Path(os.fsdecode(name))
            if kind == b"blob" and not size.isdigit():
                raise UsageError(f"--since: this clone lacks {path} as it then was; clone without --filter")
            if kind == b"blob" and int(size) <= MAX_BYTES and not (path.anchor or {"..", ".git"} & set(path.parts)):
                yield path, mode, blob


def _git(repository: Path, *words: str, asked: bytes = b"", failure: str = "") -> bytes:
    program = shutil.which("git")
    if not program or not os.path.isabs(program):  # one in the current folder may have come with the notes
        raise UsageError("--since needs git, which was not found")
    # In a hook, these name the repository that is being committed to.
    environment = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
    try:
        done = subprocess.run(
            [program, *_OPTIONS, "-C", str(repository), *words],
            input=asked,
            capture_output=True,
            env=environment | _NO_FETCHING,
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise UsageError(f"--since: git gave no answer in {_SECONDS} s") from None
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split())
        raise UsageError(f"--since: {said or failure or 'git failed'}")
    return done.stdout
