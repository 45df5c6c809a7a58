"""The JSON API and the exports of what lasts from event to event."""

from dataclasses import asdict
from typing import Any, Literal

from fastapi import APIRouter
from fastapi.responses import Response

from station.desk.web.site import Costly, TheSite, download
from station.exports import FORMATS
from station.insights.history import careers
from station.tournament import archive
from station.tournament.acts import is_given
from station.tournament.club.members import Member, Members

router = APIRouter(prefix="/api", tags=["spectators"], dependencies=Costly)
Json = dict[str, Any]


def _member(members: Members, member: Member) -> Json:
    entries = {event: member.id if is_given(player) else player for event, player in member.entries.items()}
    about = member.model_dump(include={"id", "name", "club", "forgotten"})
    return about | {"entries": entries, "label": members.labels[member.id]}


@router.get("/players")
def players(site: TheSite) -> list[Json]:
    """Each player's history, for each kind of game, over all events of this desk."""
    ids = {label: key for key, label in site.desk.club.members.labels.items()}
    return [asdict(career) | {"id": ids.get(career.name)} for career in careers(site.desk.outcomes())]


@router.get("/members")
def members(site: TheSite) -> list[Json]:
    """Everyone who has been entered in an event, by name. `entries` gives their ID in each."""
    members = site.desk.club.members
    return [_member(members, member) for member in members.listed]


@router.get("/members/{member}")
def member(site: TheSite, member: str) -> Json:
    """A player, with their place and games in each event, the latest first."""
    club = site.desk.history()
    found = club.members[member]
    events = [
        {"id": each.event.id, "rank": each.placing.rank, "status": each.placing.player.status}
        | {"games": [{"table": game.table, "label": game.label} | each.score(game).model_dump() for game in each.games]}
        for each in club.appearances(found)
    ]
    return _member(club.members, found) | {"events": events}


@router.get("/events")
def events(site: TheSite) -> list[Json]:
    """In the order in which they were opened. Each has the present event's routes under `/api/events/ID`."""
    club, present = site.desk.history(), site.desk.state and site.desk.state.event.id
    return [
        event.model_dump(include={"id", "name", "date", "game", "closed"})
        | {"champion": club.members.aliases(event.id).get(event.champion or "", event.champion)}
        | {"present": event.id == present}
        for event in club.events.values()
    ]


@router.get("/seasons")
def seasons(site: TheSite) -> list[Json]:
    return [season.model_dump() for season in site.desk.club.seasons.values()]


@router.get("/seasons/{season}")
def season(site: TheSite, season: str) -> Json:
    """Its rules, its events and its table."""
    return site.desk.history().table(season).as_json()


@router.get("/export/seasons/{season}.{format}", response_class=Response)
def export_season(site: TheSite, season: str, format: Literal["csv", "pdf", "json"]) -> Response:
    table = site.desk.history().table(season)
    name = "-".join(filter(None, ("season", archive.slug(table.season.name), table.season.id[:6])))
    return download(table.export(format), f"{name}.{format}", FORMATS[format].media_type)
