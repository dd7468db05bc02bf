"""Times the installed command, as docs/performance.md describes.

python benchmarks/speed.py [--notes FILE...] [--corpus FOLDER]
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from msgspec import Struct

DEMO = Path(__file__).resolve().parent.parent / "percproof" / "demo"
COMMAND = str(Path(sys.executable).with_name("percproof"))


class Run(Struct, frozen=True):
    seconds: float
    megabytes: float  # the most that the command and its workers held at once
    output: bytes

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def run(folder: Path, *arguments: str | Path) -> Run:
    with tempfile.TemporaryFile() as output:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([COMMAND, *arguments], cwd=folder, stdout=output, stderr=subprocess.DEVNULL)
        while (status := _finished(process)) is None:
            peak = max(peak, _memory(process))
        seconds = time.perf_counter() - start
        if status > 1:
            sys.exit(f"percproof {' '.join(map(str, arguments))} exited with {status}")
        output.seek(0)
        return Run(seconds, peak / 2**20, output.read())


def _finished(process: psutil.Popen) -> int | None:
    try:
        return int(process.wait(0.1) or 0)
    except psutil.TimeoutExpired:
        return None


def _memory(process: psutil.Process) -> int:
    try:
        return sum(member.memory_info().rss for member in (process, *process.children(recursive=True)))
    except psutil.Error:
        return 0


def best_of_three(folder: Path, *arguments: str | Path) -> Run:
    return min((run(folder, *arguments) for _ in range(3)), key=lambda result: result.seconds)


def time_notes(folder: Path, notes: list[Path]) -> None:
    copies = [Path(shutil.copy(path, folder)) for path in notes]
    check: list[str | Path] = ["check", *copies, "--with", "perceptron,svm"]
    print("notes, no cache:", run(folder, *check))
    print("notes, cached:", best_of_three(folder, *check))
    text = copies[0].read_text(encoding="utf-8")
    copies[0].write_text(re.sub(r"= \\frac\{2\}\{(.*?)\}\}", r"= \\frac{2}{0 + \1}}", text, count=1), encoding="utf-8")
    print("notes, after editing one formula:", run(folder, *check))


def time_growth(folder: Path) -> None:
    runs = []
    for count in (200, 2000):
        steps = (f"Expanding gives\n\n$$(x + {k})^2 = x^2 + {2 * k}x + {k * k}.$$\n" for k in range(1, count + 1))
        (folder / "long.md").write_text("\n".join(steps), encoding="utf-8")
        runs.append(run(folder, "check", "long.md", "--no-cache"))
        print(f"{count} distinct formulas:", runs[-1])
    short, long = runs
    slower, larger = long.seconds / short.seconds, long.megabytes / short.megabytes
    print(f"ten times as long: {slower:.1f} x the time, {larger:.1f} x the memory")


def time_corpus(folder: Path, corpus: Path) -> None:
    two, one = (run(folder, "check", corpus, "--no-cache", "--format", "json", "--jobs", jobs) for jobs in "21")
    print(f"corpus, --jobs 2: {two}\ncorpus, --jobs 1: {one}")
    print(
        f"speed-up {one.seconds / two.seconds:.2f}, output {'identical' if one.output == two.output else 'DIFFERENT'}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--notes", nargs="+", type=Path, default=[DEMO / "perceptron.md", DEMO / "svm.md"])
    parser.add_argument("--corpus", type=Path, help="a folder of notes, checked with two workers and with one")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print("--help:", f"{best_of_three(folder, '--help').seconds:.2f} s")
        time_notes(folder, options.notes)
        time_growth(folder)
        if options.corpus:
            time_corpus(folder, options.corpus.resolve())


if __name__ == "__main__":
    main()
