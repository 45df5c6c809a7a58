"""A table as the referee sees it: its throws and their pictures, rulings, its station, and paper."""

import io
from typing import Annotated

from fastapi import APIRouter, Form, Request
from fastapi.responses import Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData

from station.desk.access import Forbidden
from station.desk.web.referee.sign_in import Me, Text, go
from station.desk.web.site import Context, Site, TheSite
from station.errors import explain
from station.games import Match
from station.games.card import MOST_DICE
from station.journal import Link, Sheet
from station.tournament import acts, disputes, paper_entry, rulings, seating
from station.tournament.event import Refused, Unknown
from station.tournament.rulings import Decision, Ruling
from station.tournament.state import Tournament

router = APIRouter(prefix="/referee")


def _about(site: Site, table: str) -> Context:
    state = site.desk.present
    return {"table": state.event.table(table), "sheet": state.sheet(table)}


def _ruling(sheet: Sheet, decision: Decision, throw: str, dice: str, box: str, by: str, reason: str) -> Ruling:
    six_sided = sheet.match.setup.card.FACES == 6
    values = paper_entry.read_numbers(" ".join(dice) if six_sided else dice, "the dice")  # so 12345 is five dice
    if len(values) > MOST_DICE:
        raise Refused(f"a roll has {MOST_DICE} dice at most")
    return Ruling(decision, _number(throw, "the throw"), values, box, by, reason)


def _number(text: str, about: str) -> int | None:
    numbers = paper_entry.read_numbers(text, about)
    if len(numbers) > 1:
        raise Refused(f"{about} takes one number")
    return numbers[0] if numbers else None


def _picture_size(jpeg: bytes | None) -> tuple[int, int] | None:
    from PIL import Image

    try:
        return Image.open(io.BytesIO(jpeg), formats=["JPEG"]).size if jpeg else None
    except (OSError, Image.DecompressionBombError):
        return None


@router.get("/tables/{table}", include_in_schema=False)
def table_page(request: Request, site: TheSite, referee: Me, table: str) -> Response:
    def context() -> Context:
        if not site.desk.access.signed_in(referee):
            raise Forbidden("signed out")
        return _about(site, table)

    return site.live_page(request, "referee/table.html", context, (table, referee.session))


@router.get("/tables/{table}/ruling", include_in_schema=False)
def ruling_page(
    request: Request,
    site: TheSite,
    referee: Me,
    table: str,
    throw: str = "",
    decision: Decision | None = None,
    dice: str = "",
    box: str = "",
    reason: str = "",
) -> Response:
    """The evidence and, once a decision is chosen, what it would do."""
    state = site.desk.present
    sheet = state.expected(table)
    throws, seq = disputes.throws(sheet), _number(throw, "the throw")
    index = next((index for index, link in enumerate(throws) if link.seq == seq), None)
    if seq and index is None:
        raise Unknown("there is no such throw")
    link: Link | None = None if index is None else throws[index]
    ordered, effect, fault = None, None, ""
    if decision:
        try:
            ordered = rulings.rule(state, table, _ruling(sheet, decision, throw, dice, box, referee.name, reason[:300]))
            effect = rulings.preview(state, ordered)
        except ValueError as error:
            fault = explain(error)
    store, picture = site.desk.store, getattr(link and link.entry, "picture", "")
    return site.page(
        request,
        "referee/ruling.html",
        table=state.event.table(table),
        sheet=sheet,
        link=link,
        nearby=throws[max(0, index - 3) : index + 4] if index is not None else throws[-4:],
        size=_picture_size(store.picture(table, picture)),
        stored=store.picture_names(table),
        dispute=disputes.open_dispute(sheet) or 0,
        asked={"decision": decision, "dice": dice, "box": box, "reason": reason},
        ordered=ordered,
        effect=effect,
        fault=fault,
    )


@router.post("/tables/{table}/ruling")
def rule(
    site: TheSite,
    referee: Me,
    table: str,
    decision: Annotated[Decision, Form()],
    reason: Text,
    seen: Annotated[int, Form(description="The `length` of the sheet that the referee saw")],
    throw: Text = "",
    dice: Text = "",
    box: Text = "",
) -> Response:
    def ruled(state: Tournament) -> acts.Ordered:
        sheet = state.expected(table)
        if any(link.data["type"] in ("disputed", "ruled") for link in sheet.links[max(0, seen) :]):
            raise Refused("there has been a call or a ruling at this table meanwhile; look again")
        if not reason:
            raise Refused("give the reason for the ruling")
        return rulings.rule(state, table, _ruling(sheet, decision, throw, dice, box, referee.name, reason))

    site.desk.decide(ruled)
    return go(f"/tables/{table}")


@router.get("/tables/{table}/pictures/{name}.jpg", response_class=Response)
def picture(site: TheSite, table: str, name: str) -> Response:
    if not (jpeg := site.desk.store.picture(site.desk.present.event.table(table).id, name)):
        raise Unknown("the desk does not have that picture")
    return Response(jpeg, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


@router.post("/tables/{table}/attest")
def attest(site: TheSite, table: str, by: Text) -> Response:
    site.desk.decide(lambda state: rulings.attest(state, table, by[:60]))
    return go(f"/tables/{table}")


@router.post("/tables/{table}/station")
def move(site: TheSite, table: str, station: Text = "") -> Response:
    """Moves the table to a free station or, with none, to paper."""
    holder = site.desk.access.named(station).id if station else None
    site.desk.decide(lambda state: seating.hand_over(state, table, holder))
    return go(f"/tables/{table}")


@router.get("/tables/{table}/paper", include_in_schema=False)
def paper_page(request: Request, site: TheSite, table: str) -> Response:
    form = paper_entry.needed_form(site.desk.present.event.plan.game)
    return site.page(request, "referee/paper.html", 200, form=form, **_about(site, table))


def _paper_scores(typed: FormData, match: Match, name: str) -> paper_entry.PaperScores:
    def text(key: str) -> str:
        return str(typed.get(f"{key}-{match.seating.index(name)}", ""))

    fields = {}
    for field in paper_entry.needed_form(match.setup.game).fields(match.game.card(name)):
        if field.key != paper_entry.NUMBERS:
            number = _number(text(field.key), f"{name}'s {field.label}")
            if number is not None:
                fields[field.key] = number
    numbers = paper_entry.read_numbers(text(paper_entry.NUMBERS), name)
    return paper_entry.PaperScores(numbers, fields, _number(text("total"), f"{name}'s total"))


@router.post("/tables/{table}/paper")
async def type_in(
    request: Request,
    site: TheSite,
    referee: Me,
    table: str,
    seen: Annotated[int, Form(description="The `length` of the sheet that the referee saw")],
    starter: Text = "",
) -> Response:
    """For seat N, from 0: `numbers-N`, `total-N` and the other fields of the game's page, such as `ones-N`."""
    form = await request.form()

    def typed(state: Tournament) -> list[acts.Act]:
        sheet = state.sheet(table)
        if table in state.event.holders:
            raise Refused("a station is playing this table; move it to paper first")
        if sheet.seq != seen:
            raise Refused("the sheet has changed meanwhile; load the page again")
        lines = {name: _paper_scores(form, sheet.match, name) for name in sheet.match.seating}
        entries = paper_entry.transcribe(sheet, lines, starter)
        summary = f"Game {len(sheet.match.games)} typed in from paper"
        return [*seating.hand_over(state, table, None), rulings.order(state, table, summary, entries, referee.name)]

    await run_in_threadpool(site.desk.decide, typed)
    return go(f"/tables/{table}")


@router.get("/conflicts/{conflict}", include_in_schema=False)
def conflict_page(request: Request, site: TheSite, conflict: str) -> Response:
    if not (found := site.desk.conflicts.get(conflict)):
        return go()
    return site.page(request, "referee/conflict.html", 200, conflict=found, **_about(site, found.table))


@router.post("/conflicts/{conflict}")
def settle(site: TheSite, referee: Me, conflict: str, count: Annotated[bool, Form()] = False) -> Response:
    """Counts the refused rolls, or sets them aside."""
    site.desk.settle(conflict, referee.name if count else None)
    return go()
