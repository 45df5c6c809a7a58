"""Who is on the roster, and the names that tell namesakes apart."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

from station.games import MAX_NAME_LENGTH, check_players, name_key
from station.tournament import acts
from station.tournament.acts import Act, Player
from station.tournament.event import Refused
from station.tournament.roster import MAX_PLAYERS as MAX_ENTRANTS
from station.tournament.roster import Entrant
from station.tournament.state import Tournament


def enter(state: Tournament, entrants: Sequence[Entrant]) -> list[Act]:
    """Adds players; after the first draw, to the waiting list. Rows that are in already are passed over."""
    event = state.event
    known = {key.casefold(): player for key, player in event.players.items()}
    taken = {*known, *(entrant.id.casefold() for entrant in entrants)}
    free_ids = (key for number in count(1) if (key := f"P{number}").casefold() not in taken)
    fresh = list(_not_yet_in(entrants, known))
    if len(known) + len(fresh) > MAX_ENTRANTS:
        raise Refused(f"an event may have {MAX_ENTRANTS} players at most")
    if not fresh:
        raise Refused("everyone there is on the roster already; give a namesake an ID or a club of their own")
    used = {name_key(player.name) for player in known.values()}
    namesakes = Counter([*used, *(name_key(entrant.name) for entrant in fresh)])
    clubs = Counter((name_key(entrant.name), name_key(entrant.club)) for entrant in fresh)
    players = []
    for entrant in fresh:
        key, name = entrant.id or next(free_ids), entrant.name
        if namesakes[name_key(name)] > 1:
            by_club = entrant.club and clubs[name_key(name), name_key(entrant.club)] == 1
            mark = entrant.club if by_club and name_key(f"{name} ({entrant.club})") not in used else key
            name = f"{name[: max(20, MAX_NAME_LENGTH - len(mark) - 3)]} ({mark})"
        player = Player(id=key, name=name, club=entrant.club, status="waiting" if event.seeds else "playing")
        check_players((player.name,))
        if name_key(player.name) in used:
            raise Refused(f"two players would both be shown as {player.name!r}; change one name")
        used.add(name_key(player.name))
        players.append(player)
    return [acts.Entered(players=tuple(players))]


def _not_yet_in(entrants: Sequence[Entrant], known: dict[str, Player]) -> Iterator[Entrant]:
    def person(name: str, club: str) -> tuple[str, str]:
        return name_key(name).split(" (")[0], name_key(club)

    present = Counter(person(player.name, player.club) for player in known.values())
    for entrant in entrants:
        who = person(entrant.name, entrant.club)
        if player := known.get(entrant.id.casefold()):
            if person(player.name, "")[0] != who[0]:
                raise Refused(f"the ID {entrant.id!r} is {player.name}'s, so it cannot be {entrant.name}'s")
        elif entrant.id or present[who] < 1:
            yield entrant
        else:
            present[who] -= 1


def strike(state: Tournament, player_id: str) -> list[Act]:
    player = state.event.player(player_id)
    if any(player.id in table.seats for table in state.event.tables.values()):
        raise Refused(f"{player.name} has been drawn, so mark them as a no-show or withdrawn instead")
    return [acts.Struck(player=player.id)]


def latest_entries(state: Tournament) -> list[Player]:
    """Those who were entered last, together and in the order given, as long as none of them has been drawn."""
    link = next((link for link in reversed(state.log) if link.data["act"] == "entered"), None)
    keys = [player["id"] for player in link.data["players"]] if link else []
    drawn = {seat for table in state.event.tables.values() for seat in table.seats}
    return [state.event.players[key] for key in keys if key in state.event.players] if drawn.isdisjoint(keys) else []


def take_back(state: Tournament, first: str) -> list[Act]:
    """Strikes the latest entries. `first` is the ID that they begin with, in case others have been made since."""
    players = latest_entries(state)
    if not players or players[0].id != first:
        raise Refused("those are no longer the latest entries, or have been drawn; load the page again")
    return [acts.Struck(player=player.id) for player in players]
