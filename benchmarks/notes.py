"""The documents on which a campaign runs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.resources import files

from percproof.documents.files import UnreadableError
from percproof.documents.model import Document
from percproof.documents.reading import read_document
from percproof.documents.walking import find_files
from percproof.settings import Settings

BUNDLED = str(files("percproof") / "demo")


def documents_in(paths: Sequence[str], settings: Settings) -> Iterator[Document]:
    for path in find_files(paths, settings):
        with suppress(UnreadableError):
            yield read_document(path, settings)
