"""The JSON API and the exports. Anyone who can reach the desk may read these."""

import json
from collections.abc import AsyncIterator
from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Header, Query, Request
from fastapi.responses import Response, StreamingResponse
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from station.desk.alerts import dice_in_use
from station.desk.desk import News
from station.desk.web import views
from station.desk.web.guard import address_of
from station.desk.web.hub import RETRY, Message
from station.desk.web.site import Costly, Site, TheSite
from station.exports import FORMATS, export
from station.insights.history import careers
from station.journal import Link, Sheet
from station.tournament import archive
from station.tournament.acts import Table
from station.tournament.event import Unknown
from station.tournament.plan import POLICIES
from station.tournament.state import Tournament

router = APIRouter(prefix="/api", tags=["spectators"])
Json = dict[str, Any]
Cursor = Annotated[int, Field(ge=0, lt=2**62)] | None
REPLAYED_AT_ONCE = 500


def download(content: bytes, name: str, media_type: str) -> Response:
    return Response(content, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'})


def _progress(sheet: Sheet) -> Json:
    match, due = sheet.match, sheet.match.waiting
    return {
        "length": sheet.seq,
        "totals": match.totals,
        "finished": match.finished,
        "winner": match.winner,
        "disputed": sheet.dispute is not None,
        "due": due
        and {"player": due.player, "game": due.game, "phase": due.phase, "round": due.round, "roll": due.roll},
    }


def _sheet(sheet: Sheet) -> Json:
    signed = {"id": sheet.id, "attested_by": sheet.attested_by, "revised": sheet.revised}
    return signed | _progress(sheet) | sheet.match.as_json() | {"chances": views.chances(sheet)}


def _table(site: Site, state: Tournament, table: Table) -> Json:
    holder = site.desk.access.stations.get(state.event.holders.get(table.id, ""))
    return table.model_dump() | {"label": state.event.label(table), "station": holder and holder.name}


@router.get("/event")
def event(site: TheSite) -> Json:
    """The format, the roster, the seeds of the draws, and the champion once there is one."""
    state = site.desk.present
    event, champion = state.event, state.standings.champion
    return {
        "id": event.id,
        "date": event.date,
        **event.plan.model_dump(),
        "ranking": event.plan.ranking,
        "policies": POLICIES,
        "players": [player.model_dump() for player in event.players.values()],
        "seeds": event.seeds,
        "closed": event.closed,
        "champion": champion and champion.id,
        "fingerprint": state.fingerprint,
    }


@router.get("/standings")
def standings(
    site: TheSite, stage: Annotated[int | None, Query(description="From 0; without it, overall")] = None
) -> list[Json]:
    """Best first. `rank` is null for a no-show, a disqualified player and one who has had no seat."""
    standings = site.desk.present.standings
    if stage is not None and not 0 <= stage < len(standings.stages):
        raise Unknown("that stage has not been drawn")
    return [line.as_json() for line in (standings.overall if stage is None else standings.stages[stage])]


@router.get("/tables")
def tables(site: TheSite) -> list[Json]:
    """Every table of every stage so far, with its seats and totals."""
    state = site.desk.present
    return [_table(site, state, table) | _progress(state.sheets[table.id]) for table in state.event.tables.values()]


@router.get("/tables/{table}")
def table(site: TheSite, table: str) -> Json:
    """A table's whole sheet. `games` and `match` are as `dice-station score --json` prints them."""
    state = site.desk.present
    return _table(site, state, state.event.table(table)) | _sheet(state.sheet(table))


@router.get("/tables/{table}/journal", response_model=list[Link])
def journal(site: TheSite, table: str) -> Response:
    """A table's hash-chained entries."""
    links = [link.as_json() for link in site.desk.present.sheet(table).links]
    return Response(json.dumps(links), media_type="application/json")


@router.get("/sheet")
def station_sheet(site: TheSite) -> Json:
    """On a station that shares its sheet, the match on its table."""
    if not (sheet := site.desk.local):
        raise Unknown("no match is being played here")
    return _sheet(sheet)


@router.get("/players", dependencies=Costly)
def players(site: TheSite) -> list[Json]:
    """Each player's history, for each kind of game, over all events of this desk."""
    return [asdict(career) for career in careers(site.desk.outcomes())]


@router.get("/dice")
def dice(site: TheSite) -> list[Json]:
    """How often each face of each die has come up, and whether that is suspect."""
    return [asdict(check) | {"verdict": check.verdict, "text": check.text} for check in dice_in_use(site.desk.present)]


@router.get("/export/standings.{format}", dependencies=Costly, response_class=Response)
def export_standings(site: TheSite, format: Literal["csv", "pdf"]) -> Response:
    write = archive.standings_csv if format == "csv" else archive.standings_pdf
    return download(write(site.desk.present), f"standings.{format}", FORMATS[format].media_type)


@router.get("/export/rulings.csv", dependencies=Costly, response_class=Response)
def export_rulings(site: TheSite) -> Response:
    return download(archive.rulings_csv(site.desk.present), "rulings.csv", FORMATS["csv"].media_type)


@router.get("/export/event.json", dependencies=Costly, response_class=Response)
def export_event(site: TheSite) -> Response:
    """Every log, for `dice-station verify`."""
    return download(json.dumps(archive.as_json(site.desk.present)).encode(), archive.EVENT_FILE, "application/json")


@router.get("/export/sheets/{table}.{format}", dependencies=Costly, response_class=Response)
def export_sheet(site: TheSite, table: str, format: Literal["csv", "pdf", "record", "json"]) -> Response:
    """A table's sheet, finished or part-filled."""
    if (sheet := site.desk.local) and sheet.id == table and not sheet.opened.event:
        stem = "sheet"
    else:
        sheet, stem = site.desk.present.sheet(table), archive.file_stem(site.desk.present.event.table(table))
    return download(export(sheet, format), stem + FORMATS[format].suffix, FORMATS[format].media_type)


def messages(state: Tournament, news: News) -> list[tuple[str, Message]]:
    """Each new link as a stream's message, with the table or event that it belongs to."""
    progress = {
        chain: _progress(state.sheets[chain]) for chain in {link.match for _, link in news} & state.sheets.keys()
    }
    found = []
    for cursor, link in news:
        about = {"seq": link.seq, "at": link.at, "data": link.data}
        if link.match in progress:
            found.append(
                (link.match, Message.of("entry", {"table": link.match} | about | progress[link.match], cursor))
            )
        else:
            found.append((link.match, Message.of("act", {"event": link.match} | about, cursor)))
    return found


@router.get("/stream", response_class=StreamingResponse)
async def stream(
    request: Request,
    site: TheSite,
    table: Annotated[str | None, Query(description="Only this table's entries")] = None,
    after: Annotated[Cursor, Query(description="Begin after this id; 0 for the whole event")] = None,
    last_event_id: Annotated[Cursor, Header(description="As `after`; a browser sends it when it reconnects")] = None,
) -> Response:
    """Server-sent events: `entry` for each entry in a table's journal, and `act` for each in the event's log."""
    desk, caller = site.desk, address_of(request)
    if table:
        desk.present.sheet(table)

    def stored(cursor: int) -> list[tuple[str, Message]]:
        state, news = desk.since(cursor, REPLAYED_AT_ONCE)
        return messages(state, news) if state else []

    async def content() -> AsyncIterator[bytes]:
        with site.hub.listen(("stream", table), caller) as listener:
            given = [cursor for cursor in (last_event_id, after) if cursor is not None]
            cursor = min([*given[:1], await run_in_threadpool(desk.store.cursor)])
            yield RETRY + Message.of("hello", {}, cursor).text
            while missed := await run_in_threadpool(stored, cursor):
                cursor = missed[-1][1].cursor or cursor
                yield b"".join(message.text for chain, message in missed if table in (None, chain))
            async for text in listener.messages(after=cursor):
                yield text

    return site.hub.stream(content(), caller)
