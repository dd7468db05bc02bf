"""Reading a folder's certificates, and holding each against its digest and against the report beside it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from percproof.checking.certificates.verifying import InvalidError, Status, verify
from percproof.checking.certificates.writing import CERTIFIED, CLAIM_FIELDS, SCHEMA, SUFFIX, digest

MAX_BYTES = 200_000_000
_REPORT = ".report.json"
# What reading a value of the wrong shape can raise.
_MALFORMED = (ArithmeticError, AssertionError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


class Recheck(NamedTuple):
    id: str
    status: Status
    detail: str


def recheck(directory: Path) -> list[Recheck]:
    """Every certificate under the folder. One that a report calls for and that is missing is invalid."""
    stems = {str(path).removesuffix(suffix) for suffix in (SUFFIX, _REPORT) for path in directory.rglob(f"*{suffix}")}
    return [found for stem in sorted(stems) for found in _of_document(Path(stem + SUFFIX), Path(stem + _REPORT))]


def _of_document(certificates: Path, report: Path) -> Iterator[Recheck]:
    try:
        entries = _by_id(certificates, "certificates") if certificates.exists() else {}
        results = _by_id(report, "results") if report.exists() else None
    except InvalidError as error:
        yield Recheck(certificates.name.removesuffix(SUFFIX), "invalid", str(error))
        return
    for name, entry in entries.items():
        try:
            yield Recheck(name, *_of_entry(entry, None if results is None else results.get(name, {})))
        except InvalidError as error:
            yield Recheck(name, "invalid", str(error))
        except _MALFORMED:
            yield Recheck(name, "invalid", "it is malformed")
    for name, result in (results or {}).items():
        if result.get("verdict") in CERTIFIED and name not in entries:
            yield Recheck(name, "invalid", f"the report calls it {result['verdict']}, but it has no certificate")


def _by_id(path: Path, key: str) -> dict[str, dict[str, Any]]:
    try:
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise InvalidError(f"{path.name} is not a file of at most {MAX_BYTES // 10**6} MB")
        content = json.loads(path.read_bytes())
        if key == "certificates" and content["schema"] != SCHEMA:
            raise InvalidError(f"{path.name} is not of version {SCHEMA}, which this percproof reads")
        found = {str(item["id"]): item for item in content[key]}
    except OSError as error:
        raise InvalidError(f"{path.name} cannot be read: {error.strerror}") from error
    except _MALFORMED as error:
        raise InvalidError(f"{path.name} is malformed") from error
    if len(found) < len(content[key]):
        raise InvalidError(f"{path.name} has two entries with one id")
    return found


def _of_entry(entry: dict[str, Any], reported: dict[str, Any] | None) -> tuple[Status, str]:
    if entry["digest"] != digest(entry):
        raise InvalidError("it has been changed since it was written")
    if reported == {}:
        raise InvalidError("the report has no such result")
    if reported and (changed := [name for name in CLAIM_FIELDS if reported.get(name) != entry[name]]):
        raise InvalidError(f"it differs from the report in: {', '.join(changed)}")
    if entry["verdict"] not in CERTIFIED:
        raise InvalidError("its verdict is not one that has certificates")
    return verify(entry["evidence"], entry["verdict"], entry["witness"])
