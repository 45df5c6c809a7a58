"""Everyone whom an event's log has ever held, those who were taken off its roster too."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from station.journal import Link

STRUCK = "Former entrant"  # and a number: the name that the log keeps for somebody who was taken off the roster


@dataclass(frozen=True)
class Entrance:
    """One player's stay on the roster. Once they are struck, their ID may go to somebody else."""

    number: int
    id: str
    names: tuple[str, ...]  # as they were shown, the latest last
    entered: int  # the entries of the log that begin and end it
    struck: int | None = None

    def covers(self, seq: int) -> bool:
        return self.entered <= seq <= (self.struck or seq)

    @property
    def spellings(self) -> list[str]:
        """With and without a namesake's mark."""
        return [*self.names, *(name.rsplit(" (", 1)[0] for name in self.names if name.endswith(")"))]

    @property
    def stand_in(self) -> str:
        return f"{STRUCK} {self.number}"


def entrances(log: Sequence[Link]) -> list[Entrance]:
    found: list[Entrance] = []
    latest: dict[str, int] = {}
    for link in log:
        match link.data:
            case {"act": "entered", "players": players}:
                for player in players:
                    latest[player["id"]] = len(found)
                    found.append(Entrance(len(found) + 1, player["id"], (player["name"],), link.seq))
            case {"act": "renamed", "player": key, "name": name}:
                found[latest[key]] = replace(found[latest[key]], names=(*found[latest[key]].names, name))
            case {"act": "struck", "player": key}:
                found[latest[key]] = replace(found[latest[key]], struck=link.seq)
    return found


def free_ids(taken: Iterable[str]) -> Iterator[str]:
    keys = {key.casefold() for key in taken}
    return (key for number in count(1) if (key := f"P{number}").casefold() not in keys)
