"""Events and the club, to and from the store."""

import logging
from collections.abc import Iterator, Mapping

from station.desk.store import Fact, Store
from station.errors import StationError
from station.journal import ChainError
from station.storage.home import DESK_FILE
from station.tournament.amendment import shows_roster_id
from station.tournament.club.club import Club
from station.tournament.club.members import Member, Members
from station.tournament.club.season import Season
from station.tournament.club.summary import Summary
from station.tournament.plan import FrozenModel
from station.tournament.state import Tournament

log = logging.getLogger(__name__)


def load_event(store: Store, event: str) -> Tournament:
    chains = store.chains(event)
    try:
        return Tournament.fold(chains.pop(event), chains)
    except ChainError as error:
        cause = f"its entries fit their hashes, but this release cannot follow them ({error})"
        raise StationError(f"{store.folder / DESK_FILE}: {cause}; upgrade, or restore a backup") from None


def load_club(store: Store) -> Club:
    """An event that has no sound summary gets one here, and its players get records."""
    club = Club(
        {key: Summary.model_validate(value) for key, value in store.facts("summary").items()},
        Members({key: Member.model_validate(value) for key, value in store.facts("member").items()}),
        {key: Season.model_validate(value) for key, value in store.facts("season").items()},
    )
    for event in store.events():
        if event in club.events and not _is_outdated(club.events[event]):
            continue
        try:
            state = load_event(store, event)
        except (OSError, StationError) as error:  # which must not keep today's event from running
            log.warning("An event is left out of the history: %s", error)
            continue
        before, club = club, club.with_event(state).enrolled(state)
        store.append(event, (), [*changes(before, club), ("event", event, None)])
    return club


def _is_outdated(summary: Summary) -> bool:
    """Version 2 ranked some who had not come, and could have a roster's ID in a name."""
    if any(shows_roster_id(placing.player.name, player) for player, placing in summary.placings.items()):
        return True
    played = {player for game in summary.games for player in game.scores}
    return summary.finished and any(
        placing.rank and (placing.player.status == "no-show" or player not in played)
        for player, placing in summary.placings.items()
    )


def changes(old: Club, new: Club) -> Iterator[Fact]:
    """What to store, to have the new in place of the old."""
    yield from _changes("summary", old.events, new.events)
    yield from _changes("member", old.members.records, new.members.records)
    yield from _changes("season", old.seasons, new.seasons)


def _changes(kind: str, old: Mapping[str, FrozenModel], new: Mapping[str, FrozenModel]) -> Iterator[Fact]:
    if old is not new:
        yield from ((kind, key, None) for key in old if key not in new)
        yield from ((kind, key, each.model_dump(mode="json")) for key, each in new.items() if each is not old.get(key))
