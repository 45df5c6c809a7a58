"""What lists and statistics need of a match, stored beside its entries so that nothing has to be folded again."""

import json
from collections import Counter
from dataclasses import dataclass, field

from station.games import Dice, Roll
from station.journal.entries import BY_HAND, Rolled
from station.journal.sheet import Sheet
from station.journal.statuses import statuses
from station.storage.documents import Document


@dataclass(frozen=True)
class Listing:
    """A stored match, as a list shows it."""

    id: str
    game: str
    games: int
    started: str  # by the station's clock, which may have been wrong
    players: tuple[str, ...]
    totals: dict[str, int]  # the Bonus Boxes count in a match, and not in a single game
    finished: bool
    closed: bool
    winner: str | None
    event: str
    attested_by: str | None
    simulated: bool
    withdrawn: tuple[str, ...] = ()
    statuses: dict[str, str] = field(default_factory=dict)  # of those, where an event gave one


@dataclass(frozen=True)
class Outcome:
    """A finished game. Players who withdrew before its end are left out, so they count as no score at all."""

    match: str
    game: str
    totals: dict[str, int]
    winner: str | None


@dataclass(frozen=True)
class Tally:
    """How often each face came up, from 1 on. Rolls entered by hand are tallied apart from those the camera saw."""

    die: str
    by_hand: bool
    counts: tuple[int, ...]


def state_of(match: Listing) -> str:
    unfinished = "given up" if match.closed else "unfinished"
    return ("finished" if match.finished else unfinished) + (", simulated" if match.simulated else "")


def listing(sheet: Sheet) -> Listing:
    match, opened = sheet.match, sheet.opened
    return Listing(
        id=sheet.id,
        game=opened.game,
        games=opened.games,
        started=sheet.links[0].at,
        players=match.seating,
        totals=match.totals if opened.games > 1 else match.game.play.totals(match.seating),
        finished=match.finished,
        closed=sheet.closed,
        winner=match.winner,
        event=opened.event,
        attested_by=sheet.attested_by,
        simulated=sheet.simulated,
        withdrawn=tuple(name for name in match.seating if name in match.withdrawn),
        statuses=statuses(sheet),
    )


def outcomes(sheet: Sheet) -> list[Outcome]:
    return [
        Outcome(
            sheet.id,
            sheet.opened.game,
            {card.name: card.total for card in game.cards if game.played_out(card)},
            game.winner,
        )
        for game in sheet.match.games
        if game.finished
    ]


def tallies(sheet: Sheet) -> list[Tally]:
    """The faces of the rolls that count, as corrected. A kept die is counted once, when it was thrown."""
    faces = sheet.match.setup.card.FACES
    seen: dict[tuple[str, bool], Counter[int]] = {}
    for counted in sheet.timeline.counted:
        item = counted.item
        if not isinstance(item.move, Roll):
            continue
        entry = sheet.entry(item.seq)
        die, kept = (entry.die, entry.kept) if isinstance(entry, Rolled) else ("", ())
        by_hand = item.source in BY_HAND
        if counted.place.card.standing and not kept and by_hand:
            continue  # nobody said which of these dice were thrown
        thrown = (value for position, value in enumerate(item.move.dice) if position not in kept)
        seen.setdefault((die or f"d{faces}", by_hand), Counter()).update(thrown)
    return [
        Tally(die, by_hand, tuple(counts[face] for face in range(1, faces + 1)))
        for (die, by_hand), counts in seen.items()
    ]


def stored_summary(sheet: Sheet) -> tuple[bool, str, str, str]:
    """Whether the match can be resumed, and its listing, outcomes and tallies as JSON."""
    return (
        not (sheet.match.finished or sheet.closed),
        json.dumps(vars(listing(sheet))),
        json.dumps([vars(outcome) for outcome in outcomes(sheet)]),
        json.dumps([vars(tally) for tally in tallies(sheet)]),
    )


class LooseRolls(Document):
    """The faces that came up outside any game."""

    tallies: tuple[Tally, ...] = ()

    def with_dice(self, die: str, by_hand: bool, faces: int, dice: Dice, times: int = 1) -> "LooseRolls":
        """With -1 `times`, the dice are taken back."""
        kinds = {(tally.die, tally.by_hand, len(tally.counts)): tally.counts for tally in self.tallies}
        before = kinds.get((die, by_hand, faces), (0,) * faces)
        kinds[die, by_hand, faces] = tuple(count + times * dice.count(face) for face, count in enumerate(before, 1))
        return LooseRolls(tallies=tuple(Tally(*kind[:2], counts) for kind, counts in kinds.items() if any(counts)))
