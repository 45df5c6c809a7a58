"""The text of a file that a person saved."""

import json
import logging

from station.errors import StationError

logging.getLogger("bs4").setLevel(logging.ERROR)  # it warns of every empty file


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte order mark; failing that, Windows-1252.

    The encodings are tried in that order, since libraries that guess by statistics misread short lists of names.
    """
    from bs4 import UnicodeDammit

    read = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252", "latin-1"])
    text, marked = read.unicode_markup or "", read.detector.sniffed_encoding
    if text and marked not in (None, read.original_encoding):
        raise StationError(
            f"it begins as {str(marked).upper().rstrip('LBE')} text, but is damaged, cut off or not text"
        )
    if "\0" in text:
        raise StationError("it is not a text file; save it as plain text")
    return text
