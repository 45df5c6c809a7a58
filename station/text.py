"""The text of a file that a person saved."""

import json

from station.errors import StationError


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte order mark; failing that, Windows-1252."""
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8":
            raise StationError(f"it begins as {encoding.upper()} text, but is damaged, cut off or not text") from None
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise StationError("it is not a text file; save it as plain text")
    return text
