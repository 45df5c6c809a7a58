"""Logs as a fault report may carry them.

A log can name players who have since been deleted, or were never saved, so no list of names would do. Instead a word
stays only if the program itself could have written it.
"""

import builtins
import calendar
import errno
import logging
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import station
from hardware.camera.address import STARS, without_secrets
from station.errors import PACKAGES
from station.journal import Journal
from station.journal.anonymous import mention_of

WORD = re.compile(r"\w+")
HARMLESS = re.compile(r"\d+|[0-9a-f]{12}|\w+(?:Error|Exception)")  # numbers, the ids of matches, and types of error
CODE = ('  File "', "    ")  # how a traceback's frames begin
FROM_PYTHON = (
    "Traceback (most recent call last) During handling of the above exception, another occurred Errno MainThread"
)


class Censor:
    def __call__(self, log: str) -> str:
        lines = without_secrets(log).splitlines(keepends=True)
        return "".join(line if line.startswith(CODE) else self._censored(line) for line in lines)

    def _censored(self, line: str) -> str:
        line = self._players.sub(STARS, line)
        return WORD.sub(lambda word: word[0] if word[0] in self._words or HARMLESS.fullmatch(word[0]) else STARS, line)

    @cached_property
    def _words(self) -> set[str]:
        system = [*map(os.strerror, errno.errorcode), *calendar.month_abbr, *logging.getLevelNamesMapping()]
        ours = set(WORD.findall(" ".join(_sources())))
        names = {word for word in ours if word.istitle() and word.lower() not in ours}  # such as the demo's players
        return (ours - names) | set(WORD.findall(" ".join([*system, *dir(builtins), FROM_PYTHON])))

    @cached_property
    def _players(self) -> re.Pattern[str]:
        """Some, such as Red, are words of the program's too."""
        names = {STARS}
        with suppress(OSError, ValueError), Journal(write=False) as journal:
            names.update(journal.players(), *(listing.players for listing in journal.listings()))
        return mention_of(names)


def _sources() -> Iterator[str]:
    """Less the docstrings, whose examples have names in them."""
    root = Path(station.__file__).parents[1]
    for path in (path for package in PACKAGES for path in (root / package).rglob("*.py")):
        yield path.stem + " " + re.sub(r'(?s)"{3}.*?"{3}', "", path.read_text("utf-8"))
