"""Who the players are now. A stored chain keeps the names that it was played under; this says whose they are."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, get_args

from pydantic import Field

from station.errors import StationError
from station.games import name_key
from station.journal.summary import Listing, Outcome
from station.storage.documents import Document

ColourName = Literal["Red", "Blue", "Green", "Yellow", "Purple", "Orange", "Pink", "White"]
Symbol = Literal["heart", "square", "triangle", "star", "diamond", "disc", "plus", "hexagon"]
COLOURS: tuple[ColourName, ...] = get_args(ColourName)
SYMBOLS: tuple[Symbol, ...] = get_args(Symbol)


class Look(NamedTuple):
    colour: ColourName
    symbol: Symbol


# A colour's name serves as a player's, for whoever does not care to type one.
BY_COLOUR = {name_key(colour): Look(colour, symbol) for colour, symbol in zip(COLOURS, SYMBOLS, strict=True)}


class People(Document):
    """Immutable: a change gives a new one."""

    looks: dict[str, Look] = Field(default_factory=dict)  # by `name_key`
    renamed: dict[str, dict[str, str]] = Field(default_factory=dict)  # match id -> a name in it -> their name now

    def name_now(self, name: str, match: str) -> str:
        return self.renamed.get(match, {}).get(name, name)

    def listing_now(self, listing: Listing) -> Listing:
        if not (names := self.renamed.get(listing.id)):
            return listing
        return replace(
            listing,
            players=tuple(names.get(name, name) for name in listing.players),
            totals={names.get(name, name): total for name, total in listing.totals.items()},
            withdrawn=tuple(names.get(name, name) for name in listing.withdrawn),
            statuses={names.get(name, name): status for name, status in listing.statuses.items()},
            winner=listing.winner and names.get(listing.winner, listing.winner),
            attested_by=listing.attested_by and names.get(listing.attested_by, listing.attested_by),
        )

    def outcome_now(self, outcome: Outcome) -> Outcome:
        if not (names := self.renamed.get(outcome.match)):
            return outcome
        totals = {names.get(name, name): total for name, total in outcome.totals.items()}
        return replace(outcome, totals=totals, winner=outcome.winner and names.get(outcome.winner, outcome.winner))

    def played_as(self, name: str, listings: Iterable[Listing]) -> dict[str, tuple[str, ...]]:
        """Of these stored matches, the player's: each one's id, and their names in it."""
        key = name_key(name)
        names = {
            listing.id: tuple(
                stored for stored in listing.players if name_key(self.name_now(stored, listing.id)) == key
            )
            for listing in listings
        }
        return {match: stored for match, stored in names.items() if stored}

    def look_of(self, name: str) -> Look | None:
        return self.looks.get(name_key(name)) or BY_COLOUR.get(name_key(name))

    def own_look(self, name: str) -> Look:
        """For a player who is shown alone."""
        return self.look_of(name) or BY_COLOUR["white"]

    def looks_at(self, table: Sequence[str], match: str = "") -> dict[str, Look]:
        """Each player's own colour and symbol. Whoever has none, or finds theirs taken, borrows a free one."""
        own = {name: self.look_of(self.name_now(name, match)) for name in table}
        looks: dict[str, Look] = {}
        for name in sorted(table, key=lambda name: name_key(name) not in BY_COLOUR):
            if (look := own[name]) and not any(set(look) & set(other) for other in looks.values()):
                looks[name] = look
        for name in (name for name in table if name not in looks):
            taken, wanted = {part for look in looks.values() for part in look}, own[name] or BY_COLOUR["red"]
            colour = next(each for each in (wanted.colour, *COLOURS) if each not in taken)
            symbol = next(each for each in (wanted.symbol, *SYMBOLS) if each not in taken)
            looks[name] = Look(colour, symbol)
        return {name: looks[name] for name in table}

    def with_look(self, name: str, look: Look) -> "People":
        return self.model_copy(update={"looks": self.looks | {name_key(name): look}})

    def with_looks_for(self, names: Collection[str]) -> "People":
        """Those who have no look yet get the colour that is least used, by these players and then by anyone."""
        people = self
        for name in names:
            if not people.look_of(name):
                here = Counter(look.colour for look in map(people.look_of, names) if look)
                anywhere = Counter(look.colour for look in people.looks.values())
                colour = min(COLOURS, key=lambda each: (here[each], anywhere[each]))
                symbol = SYMBOLS[(COLOURS.index(colour) + anywhere[colour]) % len(SYMBOLS)]
                people = people.with_look(name, Look(colour, symbol))
        return people

    def with_name_changed(self, old: str, new: str, listings: Sequence[Listing]) -> "People":
        """If somebody has the new name already, the two become one player."""
        theirs = self.played_as(old, listings)
        if name_key(old) != name_key(new) and theirs.keys() & self.played_as(new, listings).keys():
            raise StationError(f"{old} and {new} have played each other, so they cannot be one player")
        renamed = self.renamed | {
            match: self.renamed.get(match, {}) | dict.fromkeys(names, new) for match, names in theirs.items()
        }
        looks = dict(self.looks)
        if look := looks.pop(name_key(old), None) or self.look_of(old):
            looks.setdefault(name_key(new), BY_COLOUR.get(name_key(new), look))
        return People(looks=looks, renamed=renamed)

    def without(self, name: str) -> "People":
        key = name_key(name)
        renamed = {
            match: {stored: now for stored, now in names.items() if name_key(now) != key}
            for match, names in self.renamed.items()
        }
        looks = {other: look for other, look in self.looks.items() if other != key}
        return People(looks=looks, renamed={match: names for match, names in renamed.items() if names})

    def without_matches(self, matches: Collection[str]) -> "People":
        return People(
            looks=self.looks, renamed={match: names for match, names in self.renamed.items() if match not in matches}
        )

    def with_looks_of(self, names: Iterable[str]) -> "People":
        """And of nobody else."""
        keys = set(map(name_key, names))
        return People(looks={key: look for key, look in self.looks.items() if key in keys}, renamed=self.renamed)
