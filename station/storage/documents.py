"""Small things that the station keeps as JSON, each in a file of its own."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from hardware.disk import write_durably
from station.errors import refuse_newer

VERSION = 1


class Document(BaseModel):
    version: int = VERSION


D = TypeVar("D", bound=Document)


def load(path: Path, kind: type[D], notices: list[str], *, write: bool) -> D:
    """An empty one stands in for a file that is missing or damaged. A writer sets a damaged one aside."""
    try:
        stored = json.loads(path.read_bytes())
        version = Document.model_validate(stored).version
        document = kind.model_validate(stored) if version <= VERSION else kind()
    except (FileNotFoundError, NotADirectoryError):
        return kind()
    except (OSError, ValueError, RecursionError):
        kept = path.replace(path.with_suffix(".damaged")) if write else path
        notices.append(f"{path.name} cannot be read, and is passed over. It is kept as {kept}.")
        return kind()
    refuse_newer(path, version, VERSION)
    return document


def save(path: Path, document: Document) -> None:
    write_durably(path, document.model_dump_json().encode())
