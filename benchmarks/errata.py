"""How many real errata are caught: python -m benchmarks.errata CLONES [LIST]

Each row of the list is a commit in which an author mended a formula: `repository`, `commit`, `path`, and the line of
the formula before it (`wrong_line`) and after (`right_line`). CLONES holds a git clone of each repository, in a folder
OWNER+NAME. An erratum is caught if the lines round it have more findings before the commit than after.
"""

from __future__ import annotations

import argparse
import csv
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from percproof.checking.pipeline import check_paths
from percproof.checking.ranges import split_ranges
from percproof.settings import Settings

NEAR = 12  # lines: a wrong line may only show in the step after it
_MACRO_SUFFIXES = (".sty", ".cls", ".tex", ".yml")


def _git(clone: Path, *arguments: str) -> bytes:
    return subprocess.run(["git", "-C", str(clone), *arguments], capture_output=True, check=True).stdout


def _lay_out(clone: Path, commit: str, path: str, folder: Path) -> Path:
    """The file as it was at the commit, in a project with the files that may hold its macros."""
    names = map(os.fsdecode, _git(clone, "ls-tree", "-rz", "--name-only", commit).split(b"\0"))
    for name in (name for name in names if name == path or name.endswith(_MACRO_SUFFIXES)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(_git(clone, "show", f"{commit}:{name}"))
    (folder / ".git").mkdir()
    return folder / path


def _lines_near(file: Path, line: int) -> str:
    """As a range. A notebook's JSON has a line for each line of a cell, after the one that opens its source."""
    cell = ""
    if file.suffix == ".ipynb":
        keys = [text.strip().partition(":")[0] for text in file.read_text(encoding="utf-8").split("\n")[:line]]
        number, line = keys.count('"cell_type"'), max(keys[::-1].index('"source"'), 1)
        cell = f"cell{number}:"
    return f"{file}:{cell}{max(line - NEAR, 1)}-{line + NEAR}"


def _findings(clone: Path, commit: str, path: str, line: int) -> int:
    with tempfile.TemporaryDirectory() as folder:
        paths, ranges = split_ranges([_lines_near(_lay_out(clone, commit, path, Path(folder)), line)])
        results = check_paths(paths, Settings(ranges=ranges)).results
    return sum(result.verdict == "refuted" or result.suspect for result in results if result.source == "text")


def is_caught(row: Mapping[str, str], clones: Path) -> bool:
    clone = clones / row["repository"].replace("/", "+")
    clone = clone / "repo" if (clone / "repo").is_dir() else clone
    before = _findings(clone, row["commit"] + "^", row["path"], int(row["wrong_line"]))
    return before > 0 and before > _findings(clone, row["commit"], row["path"], int(row["right_line"]))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("list", type=Path, nargs="?", default=Path(__file__).with_name("errata.tsv"))
    options = parser.parse_args(arguments)
    with options.list.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    print(f"{sum(is_caught(row, options.clones) for row in rows)} of {len(rows)} errata are caught")


if __name__ == "__main__":
    main()
