"""Checks one passage of the bundled notes, which is quicker than all of them and easier to read."""

from contextlib import chdir
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import percproof


def check_passage(subject: str, words: str) -> percproof.Report:
    """From the first line with these words to the next heading, under the headings above. Lines keep their numbers."""
    name = f"{subject}.md"
    lines = (files("percproof") / "demo" / name).read_text(encoding="utf-8").splitlines()
    start = next(number for number, line in enumerate(lines) if words in line)
    levels = {number: line.index(" ") for number, line in enumerate(lines) if line.startswith("#")}
    above: list[int] = []
    for heading in (number for number in levels if number <= start):
        above = [*(other for other in above if levels[other] < levels[heading]), heading]
    kept = {*above, *range(start, next((number for number in levels if number > start), len(lines)))}
    with TemporaryDirectory() as folder, chdir(folder):
        Path(name).write_text("\n".join(line * (number in kept) for number, line in enumerate(lines)), encoding="utf-8")
        return percproof.check(name, subjects=subject, cache=False)
