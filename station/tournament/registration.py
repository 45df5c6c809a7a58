"""Who is on the roster, and the names that tell namesakes apart."""

from collections import Counter
from collections.abc import Iterator, Sequence

from station.games import MAX_NAME_LENGTH, check_players, name_key
from station.tournament import acts
from station.tournament.acts import Act, Player, PlayerStatus
from station.tournament.entrances import free_ids
from station.tournament.event import Event, Refused
from station.tournament.names import marked, unmarked
from station.tournament.roster import MAX_PLAYERS as MAX_ENTRANTS
from station.tournament.roster import Entrant
from station.tournament.state import Tournament


def enter(state: Tournament, entrants: Sequence[Entrant]) -> list[Act]:
    """Adds players; after the first draw, to the waiting list. Rows that are in already are passed over."""
    event = state.event
    fresh = list(_not_yet_in(entrants, event))
    if len(event.players) + len(fresh) > MAX_ENTRANTS:
        raise Refused(f"an event may have {MAX_ENTRANTS} players at most")
    if not fresh:
        raise Refused("everyone there is on the roster already; give a namesake an ID or a club of their own")
    ids = free_ids([*event.players, *(entrant.id for entrant in entrants)])
    status: PlayerStatus = "waiting" if event.seeds else "playing"
    new = [Player(id=row.id or next(ids), name=row.name, club=row.club, status=status) for row in fresh]
    return [acts.Entered(players=tuple(_told_apart(new, list(event.players.values()))))]


def rename(state: Tournament, player_id: str, name: str, club: str, by: str = "") -> list[Act]:
    event, player = state.event, state.event.player(player_id)
    others = [other for other in event.players.values() if other is not player]
    (wanted,) = _told_apart([player.model_copy(update={"name": name, "club": club})], others)
    for table, names in event.names.items():
        departed = set(state.sheets[table].match.seating) - set(names.values()) if player.id in names else ()
        if name_key(wanted.name) in map(name_key, departed):
            raise Refused(f"somebody who has left {player.name}'s table is on its sheet as {wanted.name!r}")
    return [] if wanted == player else [acts.Renamed(player=player.id, name=wanted.name, club=wanted.club, by=by)]


def _told_apart(new: Sequence[Player], known: Sequence[Player]) -> Iterator[Player]:
    """A new player who has a namesake is shown with their club, if that is theirs alone, or else with their ID."""
    everyone = [(name_key(unmarked(player)), name_key(player.club)) for player in (*known, *new)]
    namesakes, clubmates = Counter(name for name, _ in everyone), Counter(everyone)
    used = {name_key(player.name) for player in known}
    for player, who in zip(new, everyone[len(known) :], strict=True):
        name = player.name
        if namesakes[who[0]] > 1:
            by_club = f"{unmarked(player)} ({player.club})"
            fits = player.club and clubmates[who] == 1 and len(by_club) <= MAX_NAME_LENGTH
            name = by_club if fits and name_key(by_club) not in used else marked(unmarked(player), player.id)
        check_players((name,))
        if name_key(name) in used:
            raise Refused(f"two players would both be shown as {name!r}; change one name")
        used.add(name_key(name))
        yield player.model_copy(update={"name": name})


def _not_yet_in(entrants: Sequence[Entrant], event: Event) -> Iterator[Entrant]:
    """A row is somebody who is in already also if it spells them as they were before a correction."""

    def person(who: Player | Entrant) -> tuple[str, str]:
        return name_key(who.name).split(" (")[0], name_key(who.club)

    spellings = {key: {*map(person, (now, *event.formerly.get(key, ())))} for key, now in event.players.items()}
    known = {key.casefold(): player for key, player in event.players.items()}
    present = Counter(who for theirs in spellings.values() for who in theirs)
    for entrant in entrants:
        who = person(entrant)
        if player := known.get(entrant.id.casefold()):
            if who[0] not in (name for name, _ in spellings[player.id]):
                raise Refused(f"{entrant.name}'s ID is {player.name}'s already")
        elif entrant.id or present[who] < 1:
            yield entrant
        else:
            present[who] -= 1


def strike(state: Tournament, player_id: str) -> list[Act]:
    player = state.event.player(player_id)
    if state.event.is_on_a_sheet(player.id):
        raise Refused(f"{player.name} has been drawn, so mark them as a no-show or withdrawn instead")
    return [acts.Struck(player=player.id)]


def latest_entries(state: Tournament) -> list[Player]:
    """Those who were entered last, together and in the order given, as long as none of them has been drawn."""
    link = next((link for link in reversed(state.log) if link.data["act"] == "entered"), None)
    keys = [player["id"] for player in link.data["players"]] if link else []
    event = state.event
    return [] if any(map(event.is_on_a_sheet, keys)) else [event.players[key] for key in keys if key in event.players]


def take_back(state: Tournament, first: str) -> list[Act]:
    """Strikes the latest entries. `first` is the ID that they begin with, in case others have been made since."""
    players = latest_entries(state)
    if not players or players[0].id != first:
        raise Refused("those are no longer the latest entries, or have been drawn; load the page again")
    return [acts.Struck(player=player.id) for player in players]
