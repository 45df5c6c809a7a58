"""People's names: telling namesakes apart, and sorting and finding them as people expect."""

import re
import unicodedata
from functools import lru_cache

from station.games import MAX_NAME_LENGTH, name_key
from station.tournament.acts import Player

LEAST_OF_A_NAME = 20  # letters that stay when a namesake's mark needs the room
SPELT_OUT = str.maketrans({"æ": "ae", "œ": "oe", "þ": "th", "ð": "d", "\N{LATIN SMALL LETTER DOTLESS I}": "i", "'": ""})


def marked(name: str, mark: str) -> str:
    """A namesake as the sheets show them."""
    return f"{name[: max(LEAST_OF_A_NAME, MAX_NAME_LENGTH - len(mark) - 3)]} ({mark})"


def unmarked(player: Player) -> str:
    return player.name.removesuffix(f" ({player.club})").removesuffix(f" ({player.id})")


def plain(text: str) -> str:
    """In small letters, without accents or strokes.

    >>> plain("Łukasz Émile O'Søn")
    'lukasz emile oson'
    """
    letters = unicodedata.normalize("NFKD", name_key(text)).translate(SPELT_OUT)
    return "".join(_base(letter) for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=8192)
def likeness(name: str) -> str:
    """The same for two ways of typing one name.

    >>> likeness("Muñoz, José-Luis") == likeness("jose luis munoz")
    True
    """
    return " ".join(sorted(re.findall(r"\w+", plain(name)))) or name_key(name)


def _base(letter: str) -> str:
    stroked = re.match("LATIN SMALL LETTER ([A-Z]) WITH", unicodedata.name(letter, ""))
    return stroked[1].lower() if stroked else letter


@lru_cache(maxsize=8192)
def sort_key(name: str) -> tuple[str, str]:
    """Alphabetical, with numbers by their value.

    >>> sorted(["Zoe", "Player 10", "Émile", "Player 2", "ann"], key=sort_key)
    ['ann', 'Émile', 'Player 2', 'Player 10', 'Zoe']
    """
    return re.sub("[0-9]+", lambda number: number[0].zfill(12), plain(name)), name
