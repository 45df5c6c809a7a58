"""A game's optional parts. Each is a module named after the game, in the package whose work it does differently."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any


def file_stem(game: str) -> str:
    return game.replace("-", "_")


def has_part(package: str, game: str) -> bool:
    """Without loading it."""
    return find_spec(f"{package}.{file_stem(game)}") is not None


@cache
def own_part(package: str, game: str) -> Any:
    """The `PART` of the game's module in that package, or None if it has none there."""
    return import_module(f"{package}.{file_stem(game)}").PART if has_part(package, game) else None
