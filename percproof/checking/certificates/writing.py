"""Making certificates, and the file that holds a document's. docs/proofs.md describes the format."""

import json
from hashlib import sha256
from typing import Any

from msgspec.structs import asdict

from percproof.results import CheckedFile, Result
from percproof.run.encoding import encode

SCHEMA = 1
SUFFIX = ".certificates.json"
CERTIFIED = ("proved", "refuted")
# What an entry repeats from the JSON report, under the same names.
CLAIM_FIELDS = ("id", "line", "text", "verdict", "method", "witness")


def digest(entry: dict[str, Any]) -> str:
    """Of everything in an entry but its own digest."""
    content = {key: value for key, value in entry.items() if key != "digest"}
    return sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def render_certificates(file: CheckedFile) -> str:
    """One entry a line: a tree is too deep to read indented."""
    entries = ",\n".join(json.dumps(_entry(result)) for result in file.results if result.verdict in CERTIFIED)
    return f'{{"schema": {SCHEMA}, "certificates": [\n{entries}\n]}}\n'


def _entry(result: Result) -> dict[str, Any]:
    entry = {name: getattr(result, name) for name in CLAIM_FIELDS}
    entry |= {"witness": result.witness and asdict(result.witness), "evidence": json.loads(encode(result.certificate))}
    return entry | {"digest": digest(entry)}
