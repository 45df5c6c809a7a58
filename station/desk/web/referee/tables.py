"""A table as the referee sees it: its throws and their pictures, rulings, and its station."""

import io
from typing import Annotated

from fastapi import APIRouter, Form, Request
from fastapi.responses import Response

from station.desk.web.pages import elsewhere
from station.desk.web.referee.forms import Ask, Me, Text, go
from station.desk.web.site import Context, TheSite
from station.errors import explain
from station.games.card import MOST_DICE
from station.journal import Link, Sheet
from station.tournament import acts, disputes, questions, rulings, seating, shown
from station.tournament.event import Refused, Unknown
from station.tournament.paper_entry import read_number, read_numbers
from station.tournament.rulings import Decision, Ruling
from station.tournament.state import Tournament

router = APIRouter(prefix="/referee")


def _ruling(sheet: Sheet, decision: Decision, throw: str, dice: str, box: str, by: str, reason: str) -> Ruling:
    six_sided = sheet.match.setup.card.FACES == 6
    values = read_numbers(" ".join(dice) if six_sided else dice, "the dice")  # so 12345 is five dice
    if len(values) > MOST_DICE:
        raise Refused(f"a roll has {MOST_DICE} dice at most")
    return Ruling(decision, read_number(throw, "the throw"), values, box, by, reason)


def _picture_size(jpeg: bytes | None) -> tuple[int, int] | None:
    from PIL import Image

    try:
        return Image.open(io.BytesIO(jpeg), formats=["JPEG"]).size if jpeg else None
    except (OSError, Image.DecompressionBombError):
        return None


@router.get("/tables/{table}", include_in_schema=False)
def table_page(request: Request, site: TheSite, table: str) -> Response:
    def context() -> Context:
        state = site.desk.present
        return {"shown": shown.shown(state, table), "state": state, "event": state.event}

    return elsewhere(request, site, table) or site.live_page(request, "referee/table.html", context)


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
    sheet = shown.expected(state, table)
    throws, seq = disputes.throws(sheet), read_number(throw, "the throw")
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
    picture = site.desk.picture(table, getattr(link and link.entry, "picture", ""))
    return site.page(
        request,
        "referee/ruling.html",
        table=state.event.table(table),
        sheet=sheet,
        link=link,
        nearby=throws[max(0, index - 3) : index + 4] if index is not None else throws[-4:],
        size=_picture_size(picture),
        stored={name for version in state.event.versions(table) for name in site.desk.store.picture_names(version)},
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
    if not (jpeg := site.desk.picture(table, name)):
        raise Unknown("the desk does not have that picture")
    return Response(jpeg, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


@router.post("/tables/{table}/attest")
def attest(site: TheSite, table: str, by: Text) -> Response:
    site.desk.decide(lambda state: rulings.attest(state, table, by[:60]))
    return go(f"/tables/{table}")


@router.post("/tables/{table}/station")
def move(site: TheSite, ask: Ask, table: str, station: Text = "") -> Response:
    """Moves the table to a free station or, with none, to paper, where it counts as started."""
    name = site.desk.access.named(station).name if station else ""

    def moved(state: Tournament) -> list[acts.Act]:
        made = seating.hand_over(state, table, station or None)
        ask(questions.about_moving(state, table, name))
        return made

    site.desk.decide(moved)
    return go(f"/tables/{table}")


@router.get("/conflicts/{conflict}", include_in_schema=False)
def conflict_page(request: Request, site: TheSite, conflict: str) -> Response:
    if not (found := site.desk.conflicts.get(conflict)):
        return go()
    return site.page(request, "referee/conflict.html", 200, conflict=found)


@router.post("/conflicts/{conflict}")
def settle(site: TheSite, referee: Me, conflict: str, count: Annotated[bool, Form()] = False) -> Response:
    """Counts the refused rolls, or sets them aside."""
    site.desk.settle(conflict, referee.name if count else None)
    return go()
