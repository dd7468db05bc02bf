"""The tour gives the output that it shows."""

import shlex
import subprocess
from pathlib import Path

from library.manual import blocks

from percproof.cli import main


def test_the_tour(tmp_path, monkeypatch, capsys):
    def output(command):
        main([*shlex.split(command)[1:], "--jobs", "1"])
        return capsys.readouterr().out

    def replayed(session):
        command = session.partition("\n")[0]
        return f"{command}\n{output(command.removeprefix('$ '))}"

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")
    (notes, directive), (before, after) = blocks("tour.md", "markdown"), blocks("tour.md", "console")
    path = Path("notes.md")
    path.write_text(notes, encoding="utf-8")
    assert replayed(before) == before
    subprocess.run(["git", "init", "-q"], check=True)
    for line in blocks("tour.md", "sh")[0].splitlines():
        subprocess.run(["git", "apply"], input=output(line.partition(" | ")[0]).encode(), check=True)
    heading = "# One weight\n"
    path.write_text(path.read_text(encoding="utf-8").replace(heading, heading + directive), encoding="utf-8")
    assert replayed(after) == after
