"""What can happen in a game."""

from dataclasses import dataclass
from typing import Literal

Dice = tuple[int, ...]
Attending = Literal["playing", "away", "withdrawn"]


def spell(dice: Dice) -> str:
    return " ".join(map(str, dice))


class RuleError(ValueError):
    """A move or a set-up that the rules do not allow."""


@dataclass(frozen=True)
class Roll:
    """A roll that counts: every die in play as it lies afterwards, kept ones included."""

    player: str
    dice: Dice


@dataclass(frozen=True)
class Fill:
    """The choice that ends a turn, such as a box to fill."""

    player: str
    box: str


@dataclass(frozen=True)
class Order:
    """Fixes the playing order of a game in which nobody has scored yet, in place of its roll-off."""

    players: tuple[str, ...]


@dataclass(frozen=True)
class Start:
    """Names who won a roll-off that was not seen. Play goes clockwise from them."""

    player: str


@dataclass(frozen=True)
class Attend:
    """A player steps out, withdraws or comes back. Whoever comes back first plays the turns they missed."""

    player: str
    status: Attending


@dataclass(frozen=True)
class Join:
    """A late player takes the last seat, or that of one who withdrew without playing, and catches up on this game."""

    player: str
    replacing: str = ""


Move = Roll | Fill | Order | Start | Attend | Join
