"""The spectators' pages of an event. Each has the present event's address, and one under `/events/ID`."""

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse, RedirectResponse, Response

from station import fonts
from station.desk.web.site import Context, Site, TheEvent, TheSite
from station.journal import Sheet
from station.tournament.report import Report
from station.tournament.shown import shown

router, of_an_event = APIRouter(include_in_schema=False), APIRouter(include_in_schema=False)


def _head(sheet: Sheet | None) -> str | None:
    return sheet.links[-1].hash if sheet else None


def _table_version(site: Site, table: str) -> object:
    """Changes with this table, but not with the others."""
    state = site.desk.state
    return state and (_head(state.sheets.get(table)), site.desk.is_quiet(state, table))


def elsewhere(request: Request, site: Site, table: str) -> Response | None:
    """The way to a table of an earlier event, which was once at this address."""
    if "event" in request.path_params or (site.desk.state and table in site.desk.state.sheets):
        return None
    event = next((event.id for event in site.desk.club.events.values() if table in event.tables), None)
    return RedirectResponse(f"/events/{event}/tables/{table}", 307) if event else None


@of_an_event.get("/")
def home(request: Request, site: TheSite) -> Response:
    state, local = site.desk.state, site.desk.local
    at_home = not state or (state.event.closed and local and not local.opened.event)
    if site.desk.journal is not None and at_home and "event" not in request.path_params:
        return RedirectResponse("/sheet", 307)
    return site.live_page(request, "home.html")


@router.get("/sheet")
def station_sheet(request: Request, site: TheSite) -> Response:
    desk = site.desk
    return site.live_page(
        request, "sheet.html", lambda: {"sheet": site.local}, version=lambda: (_head(desk.local), desk.odds)
    )


@of_an_event.get("/tables/{table}")
def table(request: Request, site: TheSite, table: str) -> Response:
    def context() -> Context:
        state = site.viewed(request) or site.desk.present
        return {"shown": shown(state, table), "state": state, "event": state.event}

    moved = elsewhere(request, site, table)
    return moved or site.live_page(request, "table.html", context, version=lambda: _table_version(site, table))


@router.get("/overlay")
def overlay(request: Request, site: TheSite, table: int = 1) -> Response:
    """Follows a table's number from stage to stage, or else the station's own sheet."""
    desk = site.desk

    def context() -> Context:
        state = site.viewed(request)
        at_home = not state or not state.tables or (state.event.closed and desk.local)
        found = (each for each in state.tables if each.number == table) if state and not at_home else iter(())
        return {"state": state, "number": table, "table": next(found, None), "at_home": at_home, "sheet": site.local}

    def version() -> object:
        found = context()["table"]
        return _head(desk.local), found and _table_version(site, found.id)

    return site.live_page(request, "overlay.html", context, table, version)


@of_an_event.get("/hall")
def hall(request: Request, site: TheSite) -> Response:
    return site.live_page(request, "hall.html")


@of_an_event.get("/standings")
def standings(request: Request, site: TheSite, stage: int = 0) -> Response:
    """Here `stage` counts from 1, and 0 is overall. So is a stage that is not drawn, as when the next event begins."""

    def context() -> Context:
        state = site.viewed(request) or site.desk.present
        drawn = 0 < stage <= len(state.event.seeds)
        return {"report": Report(state, stage - 1 if drawn else None), "state": state, "event": state.event}

    return site.live_page(request, "standings.html", context, stage)


@of_an_event.get("/seats")
def seats(request: Request, site: TheSite) -> Response:
    return site.live_page(request, "seats.html", version=lambda: None)


@of_an_event.get("/format")
def event_format(request: Request, site: TheSite, _: TheEvent) -> Response:
    return site.live_page(request, "format.html", version=lambda: None)


@router.get("/fonts/{weight}.ttf")
def font(weight: str) -> Response:
    return FileResponse(fonts.BOLD if weight == "bold" else fonts.REGULAR, headers={"Cache-Control": "max-age=604800"})
