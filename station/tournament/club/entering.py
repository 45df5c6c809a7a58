"""Entering players in an event and in the club's records at once. A roster's own IDs go only into the records."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from station.games import name_key
from station.tournament import registration
from station.tournament.acts import is_given
from station.tournament.club.members import Member, Members
from station.tournament.entrances import free_ids
from station.tournament.event import Refused
from station.tournament.names import likeness
from station.tournament.roster import Entrant
from station.tournament.state import Tournament


def enter_known(state: Tournament, members: Members, member_ids: Sequence[str]) -> tuple[Tournament, Members]:
    """Each keeps the ID that a roster last gave them, if it is free."""
    event, chosen = state.event, {member.id: member for member in map(members.remembered, member_ids)}
    taken, given = {number.casefold() for number in members.roster_ids(event.id).values()}, {}
    known = dict(zip(free_ids(event.players), chosen.values(), strict=False))
    for key, member in known.items():
        if event.id in member.entries:
            raise Refused(f"{members.labels[member.id]} is on the roster already")
        if (number := next(reversed(member.roster_ids.values()), "")) and number.casefold() not in taken:
            given[key] = number
            taken.add(number.casefold())
    rows = [Entrant(member.name, key, member.club) for key, member in known.items()]
    return _entered(state, members, rows, known, given) if rows else (state, members)


def enter_roster(
    state: Tournament, members: Members, entrants: Sequence[Entrant], same: bool = False
) -> tuple[Tournament, Members]:
    """A name that has been corrected is entered as it is now. With `same`, so is one that is nearly a known one."""
    event = state.event
    for entrant, member in lookalikes(members, entrants) if same else ():
        members = members.also_spelt(member.id, entrant.name, entrant.club)
    recognised = _recognised(members, entrants)
    in_event = {number.casefold(): key for key, number in members.roster_ids(event.id).items()}
    free = free_ids([*event.players, *(entrant.id for entrant in entrants)])
    rows, known, given = [], {}, {}
    for index, entrant in enumerate(entrants):
        row = _corrected(entrant, recognised.get(index))
        if row.id and is_given(row.id):
            row = replace(row, id=in_event.get(row.id.casefold()) or next(free))
            given[row.id] = entrant.id
        if row.name != entrant.name and event.id not in recognised[index].entries:
            row = replace(row, id=row.id or next(free))
            known[row.id] = recognised[index]
        rows.append(row)
    return _entered(state, members, rows, known, given)


def lookalikes(members: Members, entrants: Sequence[Entrant]) -> list[tuple[Entrant, Member]]:
    """Those whose name is new, but is nearly that of one known player, with no other club."""
    listed = {member.id for member in _recognised(members, entrants).values()}
    found = []
    for entrant in entrants:
        alike = members.like(entrant.name)
        if len(alike) == 1 and alike[0].id not in listed and name_key(entrant.name) not in alike[0].names:
            clubs = {likeness(entrant.club), likeness(alike[0].club)} - {""}
            if len(clubs) < 2:
                found.append((entrant, alike[0]))
    return found


def _recognised(members: Members, entrants: Sequence[Entrant]) -> dict[int, Member]:
    rows = {str(index): entrant for index, entrant in enumerate(entrants)}
    return {int(index): member for index, member in members.recognised(rows, {}).items()}


def _corrected(entrant: Entrant, member: Member | None) -> Entrant:
    if not member:
        return entrant
    former = member.spellings[1:]
    name, club = name_key(entrant.name), name_key(entrant.club)
    if (name, club) in former or (not club and name in dict(former)):
        return replace(entrant, name=member.name, club=member.club)
    return replace(entrant, name=member.name) if name in dict(former) else entrant


def _entered(
    state: Tournament, members: Members, rows: Sequence[Entrant], known: Mapping[str, Member], given: Mapping[str, str]
) -> tuple[Tournament, Members]:
    state = state.after(*registration.enter(state, rows))
    ids = {key: member.id for key, member in known.items()}
    return state, members.enrolled(state.event.id, state.event.players, ids, given)
