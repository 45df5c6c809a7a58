"""The text of a file that a person saved."""

import json
import logging

logging.getLogger("bs4").setLevel(logging.ERROR)  # it warns of every empty file


def decode(data: bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252. Libraries that guess by statistics misread short lists of names."""
    from bs4 import UnicodeDammit

    return UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252"]).unicode_markup or ""
