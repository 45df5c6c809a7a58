"""The next game, and who is seated for it. The buttons and the phones work on the same one."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from station.errors import StationError
from station.games import MAX_PLAYERS, check_players, name_key
from station.games.setup import offered_games
from station.journal import Journal, Sheet
from station.journal.people import BY_COLOUR, COLOURS

STAND_INS = COLOURS[:2]
MOST_SAVED = 500


class Lineup:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self.seated: tuple[str, ...] = STAND_INS
        self.game = next(offered_games())  # its key, and the number of games
        self._starter = ""

    @property
    def starter(self) -> str:
        """Who goes first; "" if a roll-off is to decide."""
        return self._starter if self._starter in self.seated and len(self.seated) > 1 else ""

    @starter.setter
    def starter(self, name: str) -> None:
        self._starter = name

    def saved(self) -> list[str]:
        return sorted(self._journal.players(), key=lambda name: unicodedata.normalize("NFKD", name_key(name)))

    def candidates(self) -> list[str]:
        """The saved names, any others who are seated, then the colours, each once."""
        guests = (name for name in self.seated if name_key(name) not in BY_COLOUR)
        names: dict[str, str] = {}
        for name in (*self.saved(), *guests, *COLOURS):
            names.setdefault(name_key(name), name)
        return list((names | {name_key(name): name for name in self.seated}).values())

    def free_to_join(self, sheet: Sheet) -> list[str]:
        people = self._journal.people
        playing = {name_key(each) for name in sheet.match.seating for each in (name, people.name_now(name, sheet.id))}
        return [name for name in self.candidates() if name_key(name) not in playing]

    def follow(self, sheet: Sheet) -> None:
        """Seat those who are playing this match."""
        self.seated = tuple(self._journal.people.name_now(name, sheet.id) for name in sheet.match.seating)

    def meet(self, name: str) -> str:
        """Save a name that is new. Gives it as it is spelt here."""
        check_players((name := " ".join(name.split()),))
        if not any(unicodedata.category(letter)[0] in "LNPS" for letter in name):
            raise StationError("a name needs a letter that can be seen")
        if known := next((each for each in self.candidates() if name_key(each) == name_key(name)), None):
            return known
        if len(self._journal.players()) >= MOST_SAVED:
            raise StationError(f"a station keeps {MOST_SAVED} names at most; delete one under History and players")
        with suppress(OSError):  # on a full disk the name still serves for this game
            self._journal.save_player(name)
        self.give_looks([name])
        return name

    def give_looks(self, names: Iterable[str]) -> None:
        with suppress(OSError):
            self._journal.keep_people(self._journal.people.with_looks_for(list(names)))

    def seat(self, name: str) -> None:
        """The first player with a real name takes the place of Red and Blue."""
        if self.seated == STAND_INS and name_key(name) not in BY_COLOUR:
            self.seated = ()
        if name_key(name) in map(name_key, self.seated):
            raise StationError(f"{name} is seated already")
        if len(self.seated) == MAX_PLAYERS:
            raise StationError(f"all {MAX_PLAYERS} seats are taken")
        self.seated = (*self.seated, name)

    def unseat(self, name: str) -> None:
        self.seated = tuple(other for other in self.seated if name_key(other) != name_key(name))
