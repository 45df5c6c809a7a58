"""The event as a whole: its format, draws, stations and files."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Request, UploadFile
from fastapi.responses import Response, StreamingResponse

from station.desk.alerts import alerts, calls
from station.desk.web import pages
from station.desk.web.referee.forms import Ask, Flag, Me, SameEvent, Text, go
from station.desk.web.site import IN_AN_EVENT, TheEvent, TheSite
from station.tournament import acts, archive, late, questions, seating
from station.tournament.event import Refused
from station.tournament.plan import Plan, Stage
from station.tournament.state import Tournament
from station.tournament.verify import Exported

router = APIRouter(prefix="/referee", dependencies=SameEvent)
router.get("/standings", include_in_schema=False)(pages.standings)
StageFields = Annotated[list[str], Form(description="One for each stage; a stage with no name is left out")]
USUAL = Plan(name="Dice tournament", stages=(Stage(name="Heats"), Stage(name="Final", places=8)))


@router.get("", include_in_schema=False)
def overview(request: Request, site: TheSite) -> Response:
    return site.live_page(request, "referee/overview.html", lambda: {"alerts": alerts(site.desk)}, None, time.monotonic)


@router.get("/calls", include_in_schema=False)
def open_calls(site: TheSite, referee: Me) -> dict[str, Any]:
    """Every page of the referee's asks for this. The token keeps its forms good after a sign-in in another tab."""
    return {"calls": list(map(asdict, calls(site.desk.state))), "csrf": referee.csrf}


@router.get("/format", include_in_schema=False)
def format_page(request: Request, site: TheSite) -> Response:
    return site.page(request, "referee/format.html", plan=site.desk.state.event.plan if site.desk.state else USUAL)


@router.post("/format")
def set_format(
    site: TheSite,
    name: Text,
    game: Text,
    stage_name: StageFields,
    stage_games: StageFields,
    stage_places: StageFields,
    stage_table_size: StageFields,
    stage_carry: StageFields,
    rules: Annotated[list[str] | None, Form()] = None,
    rank_by: Annotated[Literal["total", "place"], Form()] = "total",
    seasons: Annotated[list[str] | None, Form(description="For a new event, those that it is part of")] = None,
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
    plan.check_lengths()
    if site.desk.state and not site.desk.state.event.closed:
        site.desk.decide(lambda _: [acts.Replanned(plan=plan)])
    else:
        site.desk.open(plan, seasons=seasons or ())
    return go("/players")


@router.post("/draw")
def draw(
    site: TheSite,
    ask: Ask,
    stage: Annotated[int, Form()],
    seed: Text = "",
    discard: Flag = False,
    again: Flag = False,
    admit: Annotated[bool, Form(description="Draws the waiting list too, if nobody has been cut")] = False,
) -> Response:
    """`stage` counts from 0. Drawing the present one anew takes `again` and, once it has started, `discard`."""

    def drawn(state: Tournament) -> list[acts.Act]:
        if stage == state.event.stage and not again:
            raise Refused("that stage has been drawn already")
        ask(questions.about_draw(state, stage))
        admitted = late.admit_waiting(state) if admit and state.event.plan.is_open_to_all(stage) else []
        return admitted + seating.draw_stage(state.after(*admitted), stage, seed, discard=discard)

    site.desk.decide(drawn)
    return go()


@router.post("/close")
def close(site: TheSite, ask: Ask, closed: Flag = True) -> Response:
    question = questions.about_closing if closed else questions.about_reopening
    site.desk.set_closed(closed, lambda state: ask(question(state, site.desk.club)))
    return go()


@router.post("/recall")
def recall(site: TheSite, ask: Ask, event: Text) -> Response:
    """Makes another event the present one."""
    site.desk.recall(event, lambda state: ask(questions.about_recalling(state, site.desk.club, event)))
    return go()


@router.get("/desk", include_in_schema=False)
def desk_page(request: Request, site: TheSite) -> Response:
    return site.page(request, "referee/desk.html")


@router.post("/code")
def new_code(site: TheSite) -> Response:
    site.desk.access.new_code()
    return go()


@router.post("/stations/{station}/remove")
def remove_station(site: TheSite, ask: Ask, station: str) -> Response:
    ask(questions.about_removing(site.desk.access.named(station).name))
    site.desk.remove_station(station)
    return go("/desk")


@router.post("/journals")
def carry_in(site: TheSite, file: UploadFile) -> Response:
    """Results that a station saved on a USB stick."""
    source = (file.filename or "a file")[:100]
    site.desk.carry_in(Exported.read(file.file.read(), source).journals, source)
    return go()


@router.get("/event.zip", response_class=StreamingResponse)
@router.get("/events/{event}/event.zip", response_class=StreamingResponse, dependencies=IN_AN_EVENT)
def export_all(site: TheSite, state: TheEvent) -> Response:
    """Logs, standings, rulings, sheets and pictures."""
    with ExitStack() as unless_sent:  # it is written first, so that a failure can still be answered with its cause
        file = unless_sent.enter_context(tempfile.TemporaryFile(dir=site.desk.store.folder))
        archive.write_zip(state, file, site.desk.store.picture, site.desk.club.members.of_event(state.event.id))
        file.seek(0)
        unless_sent.pop_all()

    def parts() -> Iterator[bytes]:
        with file:
            yield from iter(partial(file.read, 1 << 20), b"")

    headers = {
        "Content-Disposition": f'attachment; filename="{archive.file_name(state.event, "event")}.zip"',
        "Content-Encoding": "identity",
    }
    return StreamingResponse(parts(), media_type="application/zip", headers=headers)
