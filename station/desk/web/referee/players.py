"""The roster, and each player's status and seat."""

from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request, UploadFile
from fastapi.responses import Response

from station.desk.web.referee.forms import Ask, Me, SameEvent, Text, go
from station.desk.web.site import IN_AN_EVENT, Site, TheEvent, TheSite, download
from station.exports import FORMATS
from station.exports.spreadsheet import csv_bytes
from station.tournament import archive, late, questions, registration, seating
from station.tournament.acts import Act, PlayerStatus
from station.tournament.event import Refused
from station.tournament.names import unmarked
from station.tournament.roster import MAX_BYTES, Entrant, maybe_garbled, read_roster, tidy
from station.tournament.state import Tournament

router = APIRouter(prefix="/referee", dependencies=SameEvent)
Same = Annotated[bool, Form(description="A name that is nearly a known player's is that player")]


def _own_id(site: Site, typed: str) -> str:
    """A form may name a player by the ID that the roster gave."""
    given = site.desk.club.members.roster_ids(site.desk.present.event.id)
    return next((key for key, number in given.items() if number == typed), typed)


@router.get("/players", include_in_schema=False)
def roster_page(request: Request, site: TheSite) -> Response:
    state = site.desk.state
    return (
        site.page(request, "referee/players.html", latest=registration.latest_entries(state))
        if state
        else go("/format")
    )


@router.get("/player", include_in_schema=False)
def player_page(request: Request, site: TheSite, id: str) -> Response:
    state, access = site.desk.present, site.desk.access
    event, player = state.event, state.event.player(_own_id(site, id))
    table = event.seat_of(player.id, event.stage)
    stations = sum(map(access.online, access.stations.values()))
    openings = late.openings(state, stations) if event.seeds and not table else []
    due = seating.unseated(state) if player in seating.unqualified(state) else []
    return site.page(request, "referee/player.html", player=player, table=table, openings=openings, due=due)


@router.post("/roster")
def upload_roster(site: TheSite, ask: Ask, file: UploadFile, same: Same = False) -> Response:
    """CSV or xlsx. Players who are in already are passed over."""
    entrants = read_roster(content := file.file.read(MAX_BYTES + 1), (file.filename or "roster")[:100])
    ask(questions.about_entering(site.desk.club.members, entrants, maybe_garbled(content, entrants)))
    site.desk.register(entrants, same)
    return go("/players")


@router.get("/roster.csv", response_class=Response)
@router.get("/events/{event}/roster.csv", response_class=Response, dependencies=IN_AN_EVENT)
def export_roster(site: TheSite, state: TheEvent) -> Response:
    """Each player's ID in the event, beside the private one that the roster gave."""
    given = site.desk.club.members.roster_ids(state.event.id)
    rows = ([key, given.get(key, ""), unmarked(player), player.club] for key, player in state.event.players.items())
    content = csv_bytes([["In this event", "ID", "Name", "Club"], *rows])
    return download(content, f"{archive.file_name(state.event, 'roster')}.csv", FORMATS["csv"].media_type)


@router.post("/roster/take-back")
def take_back(site: TheSite, first: Text) -> Response:
    """Erases the latest upload. `first` is the ID of its first player."""
    site.desk.decide(lambda state: registration.take_back(state, _own_id(site, first)))
    return go("/players")


@router.post("/players")
def enter_player(site: TheSite, ask: Ask, name: Text, club: Text = "", id: Text = "", same: Same = False) -> Response:
    """After the first draw, the player goes on the waiting list."""
    if not tidy(name):
        raise Refused("type the player's name")
    entrants = [Entrant(tidy(name), tidy(id), tidy(club))]
    ask(questions.about_entering(site.desk.club.members, entrants, ()))
    site.desk.register(entrants, same)
    return go("" if site.desk.present.event.seeds else "/players")


@router.post("/players/known")
def enter_known(site: TheSite, member: Annotated[list[str], Form()]) -> Response:
    """Enters players of earlier events, by their lasting ids."""
    site.desk.enter(member)
    return go("" if site.desk.present.event.seeds else "/players")


@router.post("/players/status")
def set_status(
    site: TheSite,
    referee: Me,
    ask: Ask,
    player: Text,
    status: Annotated[PlayerStatus, Form()],
    reason: Text = "",
    on_paper: Annotated[bool, Form(description="The player's table has started on paper, so the seat stays")] = False,
) -> Response:
    player = _own_id(site, player)

    def marked(state: Tournament) -> list[Act]:
        table = state.event.seat_of(player, state.event.stage)
        begun = seating.hand_over(state, table.id, None) if on_paper and table else []
        made = seating.mark(state.after(*begun), player, status, reason, referee.name)
        ask(questions.about_seat(state, made, may_keep=True))
        return begun + made

    site.desk.decide(marked)
    if any(each.id == player for each in late.waiting_list(site.desk.present)):
        return go(f"/player?{urlencode({'id': player, 'done': 'waiting'})}")
    return go("/players")


@router.post("/players/strike")
def strike(site: TheSite, ask: Ask, player: Text) -> Response:
    """Takes somebody who has never been drawn off the roster."""
    player = _own_id(site, player)

    def struck(state: Tournament) -> list[Act]:
        made = registration.strike(state, player)
        ask(questions.about_striking(state, player))
        return made

    site.desk.decide(struck)
    return go("/players")


@router.post("/players/seat")
def seat(
    site: TheSite,
    referee: Me,
    ask: Ask,
    how: Annotated[Literal["seat", "redraw", "table"], Form()],
    player: Text = "",
    table: Text = "",
    replacing: Text = "",
) -> Response:
    """Seats `player` at `table`, or lets the waiting list in by a new draw or at a further table."""
    player, replacing = _own_id(site, player), _own_id(site, replacing)

    def seated(state: Tournament) -> list[Act]:
        if how == "table":
            ask(questions.about_further_table(state, made := late.add_table(state)))
        elif how == "redraw":
            made = late.redraw_with_waiting(state)
            ask(questions.about_late_draw(state))
        else:
            made = seating.seat(state, player, table, replacing or None, referee.name)
            ask(questions.about_seat(state, made))
        return made

    site.desk.decide(seated)
    return go()
