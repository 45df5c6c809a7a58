"""The spectators' pages."""

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse, RedirectResponse, Response

from station import fonts
from station.desk.alerts import dice_in_use
from station.desk.web.site import Context, Costly, Site, TheSite
from station.games import name_key
from station.insights.fairness import check_dice
from station.insights.history import careers
from station.journal import Sheet
from station.tournament.event import Unknown

router = APIRouter(include_in_schema=False)


def _head(site: Site, sheet: Sheet | None) -> object:
    """Changes with this sheet and with the event's log, but not with other tables."""
    return sheet and sheet.links[-1].hash, site.desk.state and site.desk.state.log[-1].hash


@router.get("/")
def home(request: Request, site: TheSite) -> Response:
    state, local = site.desk.state, site.desk.local
    if site.desk.journal is not None and (not state or (state.event.closed and local and not local.opened.event)):
        return RedirectResponse("/sheet", 307)
    return site.live_page(request, "home.html")


@router.get("/sheet")
def station_sheet(request: Request, site: TheSite) -> Response:
    desk = site.desk
    return site.live_page(request, "sheet.html", lambda: {"sheet": desk.local}, version=lambda: _head(site, desk.local))


@router.get("/tables/{table}")
def table(request: Request, site: TheSite, table: str) -> Response:
    def context() -> Context:
        state = site.desk.present
        return {"table": state.event.table(table), "sheet": state.sheet(table)}

    return site.live_page(request, "table.html", context, table, lambda: _head(site, site.desk.present.sheet(table)))


@router.get("/overlay")
def overlay(request: Request, site: TheSite, table: int = 1) -> Response:
    """Follows a table's number from stage to stage, or else the station's own sheet."""

    def context() -> Context:
        state = site.desk.state
        if not state or not state.tables or (state.event.closed and site.desk.local):
            return {"sheet": site.desk.local, "label": ""}
        shown = state.tables[table - 1] if 1 <= table <= len(state.tables) else state.tables[0]
        return {"sheet": state.sheets[shown.id], "label": state.event.label(shown)}

    return site.live_page(request, "overlay.html", context, table, lambda: _head(site, context()["sheet"]))


@router.get("/hall")
def hall(request: Request, site: TheSite) -> Response:
    return site.live_page(request, "hall.html")


@router.get("/standings")
def standings(request: Request, site: TheSite, stage: int = 0) -> Response:
    if not 0 <= stage <= site.desk.present.event.stage + 1:
        raise Unknown("that stage has not been drawn")
    return site.live_page(request, "standings.html", lambda: {"stage": stage}, stage)


@router.get("/seats")
def seats(request: Request, site: TheSite) -> Response:
    return site.live_page(request, "seats.html", version=lambda: _head(site, None))


@router.get("/format")
def event_format(request: Request, site: TheSite) -> Response:
    return site.page(request, "format.html", plan=site.desk.present.event.plan)


@router.get("/dice", dependencies=Costly)
def dice(request: Request, site: TheSite) -> Response:
    state, journal = site.desk.state, site.desk.journal
    checks = dice_in_use(state) if state else check_dice(journal.tallies() if journal is not None else ())
    return site.page(request, "dice.html", checks=checks)


@router.get("/players", dependencies=Costly)
def players(request: Request, site: TheSite, name: str = "") -> Response:
    every = careers(site.desk.outcomes())
    if not name:
        return site.page(request, "players.html", careers=every)
    theirs = [career for career in every if name_key(career.name) == name_key(name)]
    return site.page(request, "player.html", name=name[:80], careers=theirs)


@router.get("/fonts/{weight}.ttf")
def font(weight: str) -> Response:
    return FileResponse(fonts.BOLD if weight == "bold" else fonts.REGULAR, headers={"Cache-Control": "max-age=604800"})
