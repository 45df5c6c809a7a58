"""Tables that are played on paper: starting them, typing a sheet in, and typing it again."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request
from fastapi.responses import Response
from starlette.datastructures import FormData

from station.desk.web.referee.forms import Ask, Me, Text, go
from station.desk.web.site import TheSite
from station.games import Match
from station.tournament import paper, questions, seating, shown
from station.tournament.acts import Act
from station.tournament.event import Refused
from station.tournament.paper_entry import NUMBERS, PaperScores, needed_form, read_number, read_numbers
from station.tournament.state import Tournament

router = APIRouter(prefix="/referee")
SeenLength = Annotated[int, Form(description="The `length` of the sheet that the referee saw")]


async def _typed(request: Request) -> FormData:
    return await request.form()


TypedForm = Annotated[FormData, Depends(_typed)]


def _scores(typed: FormData, match: Match, name: str) -> PaperScores:
    def text(key: str) -> str:
        return str(typed.get(f"{key}-{match.seating.index(name)}", ""))

    fields = {
        field.key: number
        for field in needed_form(match.setup.game).fields(match.game.card(name))
        if field.key != NUMBERS and (number := read_number(text(field.key), f"{name}'s {field.label}")) is not None
    }
    left = text("left") == "true" or name in match.withdrawn
    return PaperScores(read_numbers(text(NUMBERS), name), fields, read_number(text("total"), f"{name}'s total"), left)


def _paper(typed: FormData, match: Match) -> paper.Paper:
    return {name: _scores(typed, match, name) for name in match.game.order}


def _check_seen(state: Tournament, table: str, seen: int) -> None:
    if state.sheet(table).seq != seen:
        raise Refused(
            "the sheet has changed meanwhile; load the page again. What you typed is kept, unless scores came in"
        )


@router.post("/paper")
def start_all(site: TheSite, ask: Ask) -> Response:
    """Starts on paper every table that is waiting for a station."""

    def started(state: Tournament) -> list[Act]:
        made = [act for each in seating.unplaced(state) for act in seating.hand_over(state, each.id, None)]
        ask(questions.about_paper(state))
        return made

    site.desk.decide(started)
    return go()


@router.post("/tables/{table}/off-paper")
def take_off_paper(site: TheSite, ask: Ask, table: str) -> Response:
    """The table waits for a station again."""

    def taken_off(state: Tournament) -> list[Act]:
        made = seating.take_off_paper(state, table)
        ask(questions.OFF_PAPER)
        return made

    site.desk.decide(taken_off)
    return go(f"/tables/{table}")


@router.get("/tables/{table}/paper", include_in_schema=False)
def paper_page(request: Request, site: TheSite, table: str, game: int = 0, joining: str = "") -> Response:
    """With `game`, that game as it was typed, to be changed or to take a further player."""
    state = site.desk.present
    if table in state.event.replaced or state.event.closed:
        return go(f"/tables/{table}")
    sheet, form = shown.expected(state, table), needed_form(state.event.plan.game)
    replay = paper.replay_of(state, table, game, joining) if game else None
    context = {"table": state.event.table(table), "sheet": sheet, "form": form, "replay": replay, "joining": joining}
    return site.page(request, "referee/paper.html", 200, **context)


@router.post("/tables/{table}/paper")
def type_in(
    site: TheSite, referee: Me, ask: Ask, typed: TypedForm, table: str, seen: SeenLength, starter: Text = ""
) -> Response:
    """For seat N, from 0: `numbers-N`, `total-N`, `left-N` and the other fields of the page, such as `ones-N`."""

    def typed_in(state: Tournament) -> list[Act]:
        _check_seen(state, table, seen)
        made = paper.type_in(state, table, _paper(typed, shown.expected(state, table).match), starter, referee.name)
        ask(questions.about_typing(state, table, made))
        return made

    site.desk.decide(typed_in)
    return go(f"/tables/{table}")


@router.post("/tables/{table}/retype")
def retype(
    site: TheSite,
    referee: Me,
    ask: Ask,
    typed: TypedForm,
    table: str,
    seen: SeenLength,
    reason: Text,
    game: Annotated[int, Form()] = 1,
    starter: Text = "",
    joining: Annotated[str, Form(description="The ID of a player to add, whose seat is the last or a no-show's")] = "",
) -> Response:
    """Types a game again, with the fields of `paper`. The table gets a new id, which the answer leads to."""

    def retyped(state: Tournament) -> list[Act]:
        _check_seen(state, table, seen)
        scores = _paper(typed, paper.replay_of(state, table, game, joining).base.match)
        made = paper.retype(state, table, game, scores, starter, referee.name, reason, joining)
        ask(questions.about_retyping(state, made))
        return made

    site.desk.decide(retyped)
    successors = {old: new for new, old in site.desk.present.event.forerunners.items()}
    return go(f"/tables/{successors[table]}")
