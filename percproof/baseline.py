"""Known findings, which do not fail a run. An entry is a file, a verdict and a formula, so it survives moved lines."""

import os
from collections import Counter, defaultdict
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from percproof.documents.model import Problem
from percproof.errors import UsageError, is_fault
from percproof.files import relative, write_atomically
from percproof.outcome import Bar, Outcome, below_bar
from percproof.results import Report, Result, Verdict


class Entry(msgspec.Struct, frozen=True, order=True, forbid_unknown_fields=True):
    text: str
    verdict: Verdict


class Stored(msgspec.Struct, forbid_unknown_fields=True):
    version: Literal[1]
    files: dict[str, list[Entry]]  # by path from the baseline's own folder


class Baseline:
    def __init__(self, path: Path, files: dict[str, list[Entry]]) -> None:
        self.path = path
        self.files = files

    @classmethod
    def read(cls, path: Path, missing_ok: bool = False) -> "Baseline":
        try:
            content = path.read_text(encoding="utf-8-sig")
            return cls(path, msgspec.json.decode(content, type=Stored).files if content else {})
        except FileNotFoundError:
            if missing_ok:
                return cls(path, {})
            raise UsageError(f"{path}: no such baseline; create it with --write-baseline") from None
        except ValueError as error:
            raise UsageError(f"{path}: not a percproof baseline of version 1 ({error})") from None

    def match(self, report: Report) -> tuple[set[str], list[Problem]]:
        """The ids of the known results, one for each entry, and a warning for each entry that is left over."""
        known, stale = set(), []
        unmatched = {name: Counter(map(_key, entries)) for name, entries in self.files.items()}
        for file in report.files:
            waiting = unmatched.get(self._name(file.document.path), Counter())
            for result in file.results:
                if below_bar(result, "unread") and waiting[_key(result)] > 0:
                    waiting[_key(result)] -= 1
                    known.add(result.id)
        for name in self._superseded(report):
            for entry in self.files[name]:
                if unmatched[name][_key(entry)] > 0:
                    unmatched[name][_key(entry)] -= 1
                    message = f"stale entry, no longer {entry.verdict} in {name}: {entry.text}"
                    stale.append(Problem(str(self.path), message, "warning"))
        return known, stale

    def record(self, report: Report, fail_on: Bar) -> int:
        """Replaces the entries of the files that were checked, writes the baseline, and says how many they now have."""
        findings = defaultdict(list)
        for result in report.results:
            if below_bar(result, fail_on) and not is_fault(result.message):
                findings[self._name(result.path)].append(Entry(" ".join(result.text.split()), result.verdict))
        superseded = self._superseded(report)
        files = {name: entries for name, entries in self.files.items() if name not in superseded} | findings
        for name in findings.keys() - superseded:  # checked in part, so its other entries stay
            files[name] = list((Counter(self.files.get(name, ())) | Counter(findings[name])).elements())
        self.files = {name: sorted(files[name]) for name in sorted(files)}
        write_atomically(self.path, msgspec.json.format(msgspec.json.encode(Stored(1, self.files))) + b"\n")
        return sum(map(len, findings.values()))

    def _superseded(self, report: Report) -> list[str]:
        """The files that this run speaks for: those that it checked whole, and those that are gone."""
        checked = {self._name(file.document.path) for file in report.files if file.is_whole}
        if any(is_fault(problem.message) for problem in report.problems):  # it may have hidden any finding
            checked = set()
        return [name for name in self.files if name in checked or not os.path.exists(self.path.parent / name)]

    def _name(self, path: str) -> str:
        name = Path(relative(os.path.realpath(path), self.path.parent.resolve())).as_posix()
        return os.fsencode(name).decode(errors="replace")  # the same in every locale


def apply_baseline(report: Report, fail_on: Bar, baseline: Baseline | None) -> Outcome:
    if not baseline:
        return Outcome(report, fail_on)
    known, stale = baseline.match(report)
    return Outcome(replace(report, problems=(*report.problems, *stale)), fail_on, frozenset(known))


def _key(finding: Entry | Result) -> tuple[str, str]:
    return finding.verdict, "".join(finding.text.split())
