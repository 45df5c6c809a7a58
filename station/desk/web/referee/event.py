"""The event as a whole: its format, draws, stations and files."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, UploadFile
from fastapi.responses import Response, StreamingResponse

from station.desk.access import Forbidden
from station.desk.alerts import alerts
from station.desk.web.referee.sign_in import Me, Text, go
from station.desk.web.site import Context, TheSite
from station.tournament import acts, archive, seating
from station.tournament.event import Refused
from station.tournament.plan import Plan, Stage
from station.tournament.state import Tournament
from station.tournament.verify import Exported

router = APIRouter(prefix="/referee")
Column = Annotated[list[str], Form(description="One for each stage; a stage with no name is left out")]
USUAL = Plan(name="Dice tournament", stages=(Stage(name="Heats"), Stage(name="Final", places=8)))


@router.get("", include_in_schema=False)
def overview(request: Request, site: TheSite, referee: Me) -> Response:
    def context() -> Context:
        if not site.desk.access.signed_in(referee):
            raise Forbidden("signed out")
        return {"alerts": alerts(site.desk)}

    return site.live_page(request, "referee/overview.html", context, referee.session, time.monotonic)


@router.get("/format", include_in_schema=False)
def format_page(request: Request, site: TheSite) -> Response:
    return site.page(request, "referee/format.html", plan=site.desk.state.event.plan if site.desk.state else USUAL)


@router.post("/format")
def set_format(
    site: TheSite,
    name: Text,
    game: Text,
    stage_name: Column,
    stage_games: Column,
    stage_places: Column,
    stage_table_size: Column,
    stage_carry: Column,
    rules: Annotated[list[str] | None, Form()] = None,
    rank_by: Annotated[Literal["total", "place"], Form()] = "total",
) -> Response:
    """Opens an event, or changes the format of one that has not been drawn."""
    rows = zip(stage_name, stage_games, stage_places, stage_table_size, stage_carry, strict=False)
    stages = [
        {"name": title, "games": games, "places": places.strip() or None, "table_size": size, "carry": carry or False}
        for title, games, places, size, carry in rows
        if title.strip()
    ]
    house_rules = list(filter(None, rules or ()))
    plan = Plan.model_validate({"name": name, "game": game, "rules": house_rules, "stages": stages, "rank_by": rank_by})
    if site.desk.state and not site.desk.state.event.closed:
        site.desk.decide(lambda _: [acts.Replanned(plan=plan)])
    else:
        site.desk.open(plan)
    return go("/players")


@router.post("/draw")
def draw(
    site: TheSite,
    stage: Annotated[int, Form()],
    seed: Text = "",
    discard: Annotated[bool, Form()] = False,
    again: Annotated[bool, Form()] = False,
) -> Response:
    """`stage` counts from 0. Drawing the present one anew takes `again` and, once it has rolls, `discard`."""

    def drawn(state: Tournament) -> list[acts.Act]:
        if stage == state.event.stage and not again:
            raise Refused("that stage has been drawn already")
        return seating.draw_stage(state, stage, seed, discard=discard)

    site.desk.decide(drawn)
    return go()


@router.post("/close")
def close(site: TheSite, closed: Annotated[bool, Form()] = True) -> Response:
    site.desk.set_closed(closed)
    return go()


@router.post("/recall")
def recall(site: TheSite, event: Text) -> Response:
    """Makes an earlier event the present one."""
    site.desk.recall(event)
    return go()


@router.get("/desk", include_in_schema=False)
def desk_page(request: Request, site: TheSite) -> Response:
    return site.page(request, "referee/desk.html")


@router.post("/code")
def new_code(site: TheSite) -> Response:
    site.desk.access.new_code()
    return go()


@router.post("/stations/{station}/remove")
def remove_station(site: TheSite, station: str) -> Response:
    site.desk.remove_station(station)
    return go("/desk")


@router.post("/journals")
def carry_in(site: TheSite, file: UploadFile) -> Response:
    """Results that a station saved on a USB stick."""
    source = (file.filename or "a file")[:100]
    site.desk.carry_in(Exported.read(file.file.read(), source).journals, source)
    return go()


@router.get("/event.zip", response_class=StreamingResponse)
def export_all(site: TheSite) -> Response:
    """Logs, standings, rulings, sheets and pictures."""
    state = site.desk.present
    with ExitStack() as unless_sent:  # it is written first, so that a failure can still be answered with its cause
        file = unless_sent.enter_context(tempfile.TemporaryFile(dir=site.desk.store.folder))
        archive.write_zip(state, file, site.desk.store.picture)
        file.seek(0)
        unless_sent.pop_all()

    def parts() -> Iterator[bytes]:
        with file:
            yield from iter(partial(file.read, 1 << 20), b"")

    headers = {
        "Content-Disposition": f'attachment; filename="event-{state.event.date}.zip"',
        "Content-Encoding": "identity",
    }
    return StreamingResponse(parts(), media_type="application/zip", headers=headers)
