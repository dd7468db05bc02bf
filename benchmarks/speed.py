"""Times the installed command, as docs/performance.md describes.

python benchmarks/speed.py [--only PART...] [--notes FILE...] [--corpus FOLDER] [--book FILE]
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any

import psutil
from msgspec import Struct

DEMO = Path(__file__).resolve().parent.parent / "percproof" / "demo"
COMMAND = os.environ.get("PERCPROOF") or str(Path(sys.executable).with_name("percproof"))


class Run(Struct, frozen=True):
    seconds: float
    megabytes: float  # the most that the command and its workers held at once
    output: bytes
    work: float  # seconds of processor time, without that of sympy's processes
    first: float  # seconds until it printed anything

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.work:.2f} s of work), {self.megabytes:.0f} MB"


def run(folder: Path, *arguments: str | Path) -> Run:
    with tempfile.TemporaryFile() as output:
        start, peak, before, first = time.perf_counter(), 0, sum(os.times()[2:4]), None
        process = psutil.Popen([COMMAND, *arguments], cwd=folder, stdout=output, stderr=subprocess.DEVNULL)
        while (status := _finished(process)) is None:
            peak = max(peak, _memory(process))
            if first is None and os.fstat(output.fileno()).st_size:
                first = time.perf_counter() - start
        seconds = time.perf_counter() - start
        if status > 1:
            sys.exit(f"percproof {' '.join(map(str, arguments))} exited with {status}")
        output.seek(0)
        return Run(seconds, peak / 2**20, output.read(), sum(os.times()[2:4]) - before, first or seconds)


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


def _work(process: psutil.Process) -> float:
    return sum(sum(member.cpu_times()[:4]) for member in (process, *process.children(recursive=True)))


class Editor:
    """The least of a client of the server, with one file open."""

    def __init__(self, file: Path, *flags: str) -> None:
        self.process = psutil.Popen([COMMAND, "server", *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._document: dict[str, Any] = {"uri": file.as_uri(), "version": 1}
        self._send("initialize", {"processId": None, "rootUri": file.parent.as_uri(), "capabilities": {}}, id=0)
        self._receive()
        self._send("initialized", {})
        item = {**self._document, "languageId": "", "text": file.read_text(encoding="utf-8")}
        self._send("textDocument/didOpen", {"textDocument": item})

    def set_line(self, line: int, text: str) -> None:
        self._document["version"] += 1
        whole = {"start": {"line": line, "character": 0}, "end": {"line": line + 1, "character": 0}}
        changes = [{"range": whole, "text": text + "\n"}]
        self._send("textDocument/didChange", {"textDocument": self._document, "contentChanges": changes})

    def wait_for(self, condition: Callable[[list[Any]], object]) -> None:
        """Until the diagnostics of the present version meet it."""
        while True:
            told = self._receive().get("params") or {}
            if told.get("version") == self._document["version"] and condition(told["diagnostics"]):
                return

    def close(self) -> None:
        self.process.stdin.close()
        self.process.stdout.read()
        self.process.wait()

    def _send(self, method: str, params: object, **more: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _receive(self) -> Any:
        headers = b"".join(iter(lambda: self.process.stdout.readline().strip(), b""))
        length = re.search(rb"Content-Length: (\d+)", headers) or sys.exit("the server has ended")
        return json.loads(self.process.stdout.read(int(length[1])))


def squares(count: int) -> str:
    """The formula for k is on line 4k - 2, counted from 0."""
    return "\n".join(f"Expanding gives\n\n{square(k)}\n" for k in range(1, count + 1))


def square(k: int, error: int = 0) -> str:
    return f"$$(x + {k})^2 = x^2 + {2 * k}x + {k * k + error}.$$"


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
        (folder / "long.md").write_text(squares(count), encoding="utf-8")
        runs.append(run(folder, "check", "long.md", "--no-cache"))
        print(f"{count} distinct formulas:", runs[-1])
    short, long = runs
    slower, larger = long.seconds / short.seconds, long.megabytes / short.megabytes
    print(f"ten times as long: {slower:.1f} x the time, {larger:.1f} x the memory")


def time_edits(folder: Path, count: int) -> None:
    (file := folder / "edited.md").write_text(squares(count), encoding="utf-8")
    full, timings = run(folder, "check", file), []
    with closing(Editor(file)) as editor:
        editor.wait_for(lambda found: not found)
        for k in (count * tenths // 10 for tenths in (5, 1, 9, 3, 7)):
            start, before = time.perf_counter(), _work(editor.process)
            editor.set_line(4 * k - 2, square(k, error=k * k + 1))
            editor.wait_for(bool)
            first = time.perf_counter() - start, _work(editor.process) - before
            editor.wait_for(bool)  # they are sent once more when the whole file is done
            timings.append((*first, time.perf_counter() - start, _work(editor.process) - before))
            editor.set_line(4 * k - 2, square(k))
            editor.wait_for(lambda found: not found)
            editor.wait_for(lambda found: not found)
        seconds, work, all_seconds, all_work = map(median, zip(*timings, strict=True))
        time.sleep(8)
        before = _work(editor.process)
        time.sleep(5)
        idle = _work(editor.process) - before
    print(f"{count} formulas, a full check: {full}")
    print(f"one edit, to its diagnostic: {seconds:.2f} s ({work:.2f} s of work), {seconds / full.seconds:.1%} of that")
    print(f"to the end of the file: {all_seconds:.2f} s ({all_work:.2f} s of work); 5 s idle: {idle:.2f} s of work")


def measure_memory(folder: Path, edits: int) -> None:
    (file := folder / "edited.md").write_text(squares(30), encoding="utf-8")
    sizes = []
    with closing(Editor(file)) as editor:
        editor.wait_for(lambda found: not found)
        for edit in range(1, edits + 1):
            line = 4 * (edit // 2 % 30) + 2
            editor.set_line(
                line, square(100 + edit, error=(edit**2 + 7777) * (1 - edit % 2))
            )  # a new slip, and then a new mend
            editor.wait_for(lambda found, is_mended=edit % 2: bool(found) != is_mended)  # type: ignore[misc]
            if edit in (10, edits):
                sizes.append((editor.process.memory_info().rss / 2**20, _memory(editor.process) / 2**20))
                print(f"the server after {edit} edits: {sizes[-1][0]:.0f} MB, {sizes[-1][1]:.0f} MB with its workers")
    print(f"growth: {sizes[-1][0] / sizes[0][0] - 1:.0%}, {sizes[-1][1] / sizes[0][1] - 1:.0%} with its workers")


def time_chapters(folder: Path) -> None:
    runs = []
    for count in (30, 300):
        (book := folder / f"book{count}").mkdir()
        inputs = "".join(f"\\input{{c{k}}}\n" for k in range(1, count + 1))
        (book / "main.tex").write_text(f"\\documentclass{{book}}\n\\begin{{document}}\n{inputs}\\end{{document}}\n")
        for k in range(1, count + 1):
            (book / f"c{k}.tex").write_text(f"\\chapter{{Squares}}\nExpanding gives\n{square(k)}\n")
        runs.append((run(book, "check", "main.tex"), best_of_three(book, "check", "main.tex")))
        print(f"{count} chapters: {runs[-1][0]}; cached: {runs[-1][1]}")
    cold, cached = (long.seconds / short.seconds for short, long in zip(*runs, strict=True))
    print(f"ten times as many: {cold:.1f} x the time, and cached {cached:.1f} x")


def time_overrun(folder: Path) -> None:
    (own := folder / "overrun").mkdir()
    (own / "percproof.toml").write_text("[budget]\nseconds = 0.01\n")
    (own / "a.md").write_text(r"Then $$\int_0^\infty \frac{x^3}{e^{ax} - 1} dx = \frac{\pi^4}{15 a^4}$$")
    for name in ("first", "cached"):
        result = run(own, "check", "a.md", "--all")
        print(
            f"a claim past its budget, {name} run: {result}" if b"limit" in result.output else "it kept to its budget"
        )


def time_book(folder: Path, book: Path) -> None:
    with closing(Editor(book, "--no-cache")) as editor:
        start, before = time.perf_counter(), _work(editor.process)
        editor.wait_for(lambda found: True)
        seconds, work = time.perf_counter() - start, _work(editor.process) - before
        print(f"the book, to its first finding in the server: {seconds:.1f} s ({work:.1f} s of work)")
    whole = run(folder, "check", book, "--no-cache")
    print(f"the book, no cache: {whole}; its first finding after {whole.first:.1f} s")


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
    parser.add_argument("--book", type=Path, help="one long file")
    parser.add_argument("--formulas", type=int, default=3000, help="in the file that is edited")
    parser.add_argument("--edits", type=int, default=1000, help="after which the server's memory is measured")
    parts: dict[str, Callable[[Path], object]] = {
        "help": lambda folder: print("--help:", f"{best_of_three(folder, '--help').seconds:.2f} s"),
        "notes": lambda folder: time_notes(folder, options.notes),
        "growth": time_growth,
        "chapters": time_chapters,
        "overrun": time_overrun,
        "edits": lambda folder: time_edits(folder, options.formulas),
        "memory": lambda folder: measure_memory(folder, options.edits),
        "corpus": lambda folder: time_corpus(folder, options.corpus.resolve()) if options.corpus else None,
        "book": lambda folder: time_book(folder, options.book.resolve()) if options.book else None,
    }
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        os.environ["PERCPROOF_CACHE_DIR"] = os.path.join(name, "cache")
        (folder := Path(name, "notes")).mkdir()
        for part in options.only:
            parts[part](folder)


if __name__ == "__main__":
    main()
