"""The JSON API and the exports of an event. Anyone who can reach the desk may read these.

The routes of `of_an_event` are served under `/api` for the present event, and under `/api/events/ID` for any.
"""

import json
from collections.abc import AsyncIterator
from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Header, Query, Request
from fastapi.responses import Response, StreamingResponse
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from station.desk.access import Forbidden
from station.desk.desk import News
from station.desk.erasure import private_entrances
from station.desk.web import views
from station.desk.web.guard import address_of
from station.desk.web.hub import JSON_STREAM, RETRY, Message
from station.desk.web.site import Costly, Site, TheEvent, TheSite, download
from station.exports import FORMATS, export
from station.exports.occasion import Occasion
from station.insights.fairness import check_dice
from station.journal import Link, Sheet
from station.tournament import archive
from station.tournament.amendment import Swap, public, swapped
from station.tournament.club.members import Members
from station.tournament.club.summary import tallies_of
from station.tournament.event import Unknown
from station.tournament.plan import POLICIES
from station.tournament.report import Report
from station.tournament.shown import Shown, at_a_station, shown
from station.tournament.state import Tournament

router, of_an_event = APIRouter(prefix="/api", tags=["spectators"]), APIRouter(tags=["spectators"])
Json = dict[str, Any]
Cursor = Annotated[int, Field(ge=0, lt=2**62)] | None
StageNumber = Annotated[int | None, Query(description="From 0; without it, overall")]
REPLAYED_AT_ONCE = 500


def _progress(sheet: Sheet, occasion: Occasion) -> Json:
    match, due = sheet.match, sheet.match.waiting
    return {
        "length": sheet.seq,
        "totals": match.totals,
        "statuses": occasion.statuses,
        "finished": match.finished,
        "winner": occasion.winner(match.winner),
        "disputed": sheet.dispute is not None,
        "due": due
        and {"player": due.player, "game": due.game, "phase": due.phase, "round": due.round, "roll": due.roll},
    }


def _sheet(sheet: Sheet, occasion: Occasion) -> Json:
    signed = {"id": sheet.id, "attested_by": sheet.attested_by, "revised": sheet.revised or occasion.revised}
    return signed | _progress(sheet, occasion) | sheet.match.as_json() | {"chances": views.chances(sheet)}


def _table(site: Site, state: Tournament, shown: Shown) -> Json:
    event, table = state.event, shown.table
    holder = site.desk.access.stations.get(event.holders.get(table.id, ""))
    aliases = site.desk.club.members.aliases(event.id)
    return table.model_dump() | {
        "seats": [aliases.get(seat, seat) for seat in table.seats],
        "label": event.label(table),
        "station": holder and holder.name,
        "quiet": site.desk.is_quiet(state, table.id),
        "on_paper": table.id in event.on_paper,
        "replaced": table.id in event.replaced,
        "earlier": event.versions(table.id)[1:],
        "corrected": event.corrections(table.id),
    }


def _download(state: Tournament, content: bytes, what: str, format: str) -> Response:
    return download(content, archive.file_name(state.event, what) + FORMATS[format].suffix, FORMATS[format].media_type)


@of_an_event.get("/event")
def event(site: TheSite, state: TheEvent) -> Json:
    """The format, the roster, the seeds of the draws, and the champion once there is one."""
    event, champion = state.event, state.standings.champion
    members, aliases = site.desk.club.members.of_event(event.id), site.desk.club.members.aliases(event.id)
    return {
        "id": event.id,
        "date": event.date,
        **event.plan.model_dump(),
        "ranking": event.plan.ranking,
        "policies": POLICIES,
        "players": [
            player.model_dump()
            | {"id": aliases.get(key, key), "reason": event.reasons.get(key, ""), "member": members.get(key)}
            for key, player in event.players.items()
        ],
        "seeds": event.seeds,
        "closed": event.closed,
        "champion": champion and aliases.get(champion.id, champion.id),
        "amended": [amendment.date for amendment in event.amendments],
        "fingerprint": state.fingerprint,
    }


@of_an_event.get("/standings")
def standings(site: TheSite, state: TheEvent, stage: StageNumber = None) -> list[Json]:
    """Best first. `rank` is null for a no-show, a disqualified player and one who has no score yet."""
    aliases, lines = site.desk.club.members.aliases(state.event.id), Report(state, stage).lines
    return [line.as_json() | {"id": aliases.get(line.player.id, line.player.id)} for line in lines]


@of_an_event.get("/tables")
def tables(site: TheSite, state: TheEvent) -> list[Json]:
    """Every table of every stage so far, with its seats and totals."""
    every = (shown(state, table) for table in state.event.tables)
    return [_table(site, state, each) | _progress(each.sheet, each.occasion) for each in every]


@of_an_event.get("/tables/{table}")
def table(site: TheSite, state: TheEvent, table: str) -> Json:
    """A table's whole sheet. `games` and `match` are as `dice-station score --json` prints them."""
    found = shown(state, table)
    return _table(site, state, found) | _sheet(found.sheet, found.occasion)


@of_an_event.get("/tables/{table}/journal", response_model=list[Link])
def journal(state: TheEvent, table: str) -> Response:
    """A table's hash-chained entries."""
    links = [link.as_json() for link in state.sheets[state.event.any_table(table).id].links]
    return Response(json.dumps(links), media_type="application/json")


@router.get("/sheet")
def station_sheet(site: TheSite) -> Json:
    """On a station that shares its sheet, the match on its table."""
    if not (sheet := site.local):
        raise Unknown("no match is being played here")
    return _sheet(sheet, at_a_station(sheet))


@of_an_event.get("/dice")
def dice(
    site: TheSite, state: TheEvent, ever: Annotated[bool, Query(description="Over all events")] = False
) -> list[Json]:
    """How often each face of each die has come up, and whether that is suspect."""
    checks = check_dice(site.desk.history().tallies() if ever else tallies_of(state))
    return [asdict(check) | {"verdict": check.verdict, "text": check.text} for check in checks]


@of_an_event.get("/export/standings.{format}", dependencies=Costly, response_class=Response)
def export_standings(
    site: TheSite, state: TheEvent, format: Literal["csv", "pdf"], stage: StageNumber = None
) -> Response:
    """The table of the standings page."""
    write = archive.standings_csv if format == "csv" else archive.standings_pdf
    what = "standings" if stage is None else f"stage-{stage + 1}-standings"
    report = Report(state, stage, site.desk.club.members.aliases(state.event.id))
    return _download(state, write(report), what, format)


@of_an_event.get("/export/rulings.csv", dependencies=Costly, response_class=Response)
def export_rulings(state: TheEvent) -> Response:
    return _download(state, archive.rulings_csv(state), "rulings", "csv")


@of_an_event.get("/export/event.json", dependencies=Costly, response_class=Response)
def export_event(site: TheSite, state: TheEvent) -> Response:
    """Every log, for `dice-station verify`."""
    if private_entrances(state.log, site.desk.club.members):
        raise Forbidden("this event's log holds its roster's private details; ask the referee for the event's zip")
    logs = archive.as_json(state, site.desk.club.members.of_event(state.event.id))
    return _download(state, json.dumps(logs).encode(), "event", "json")


@of_an_event.get("/export/sheets/{table}.{format}", dependencies=Costly, response_class=Response)
def export_sheet(
    request: Request, site: TheSite, table: str, format: Literal["csv", "pdf", "record", "json"]
) -> Response:
    """A table's sheet, finished or part-filled."""
    if (sheet := site.desk.local) and sheet.id == table and not sheet.opened.event:
        return download(export(sheet, format), f"sheet{FORMATS[format].suffix}", FORMATS[format].media_type)
    state = site.viewed(request) or site.desk.present
    stem = archive.file_stem(state.event.any_table(table))
    return _download(state, archive.export_sheet(state, table, format), stem, format)


def _hidden(state: Tournament, members: Members) -> list[Swap]:
    aliases, private = members.aliases(state.event.id), private_entrances(state.log, members)
    return [Swap(who, name or aliases.get(who.id, ""), name) for who, name in private.items()]


def messages(state: Tournament, members: Members, news: News) -> list[tuple[str, Message]]:
    """Each new link as a stream's message, with the table or event that it belongs to."""
    if (state := public(state)).copy_of:
        chains = {state.event.id: state.log} | {table: sheet.links for table, sheet in state.sheets.items()}
        news = [(cursor, chains[link.match][link.seq - 1]) for cursor, link in news if link.match in chains]
    tables = (shown(state, chain) for chain in {link.match for _, link in news} & state.sheets.keys())
    progress = {each.table.id: _progress(each.sheet, each.occasion) for each in tables}
    hidden = _hidden(state, members) if any(link.match not in progress for _, link in news) else []
    found = []
    for cursor, link in news:
        about = {"seq": link.seq, "at": link.at, "data": link.data}
        if link.match in progress:
            found.append(
                (link.match, Message.of("entry", {"table": link.match} | about | progress[link.match], cursor))
            )
        elif link.match == state.event.id:
            about["data"] = swapped(link, hidden)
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
        return messages(state, desk.club.members, news) if state else []

    async def content() -> AsyncIterator[bytes]:
        with site.hub.listen((JSON_STREAM, table), caller) as listener:
            given = [cursor for cursor in (last_event_id, after) if cursor is not None]
            cursor = min([*given[:1], await run_in_threadpool(desk.store.cursor)])
            yield RETRY + Message.of("hello", {}, cursor).text
            while missed := await run_in_threadpool(stored, cursor):
                cursor = missed[-1][1].cursor or cursor
                yield b"".join(message.text for chain, message in missed if table in (None, chain))
            async for text in listener.messages(after=cursor):
                yield text

    return site.hub.stream(content(), caller)
