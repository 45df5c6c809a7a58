"""The spectators' pages of what lasts from event to event: players, events, seasons and dice."""

from fastapi import APIRouter, Request
from fastapi.responses import Response

from station.desk.web.site import Context, Costly, Site, TheSite, now_and_then
from station.games import name_key
from station.insights.fairness import check_dice
from station.insights.history import careers
from station.tournament.club.members import Member
from station.tournament.event import Unknown
from station.tournament.names import sort_key

router = APIRouter(include_in_schema=False, dependencies=Costly)


@router.get("/dice")
def dice(request: Request, site: TheSite) -> Response:
    def context() -> Context:
        club, journal = site.desk.history(), site.desk.journal
        return {"checks": check_dice(club.tallies() if club.events or journal is None else journal.tallies())}

    return site.live_page(request, "dice.html", context, version=now_and_then)


@router.get("/players")
def players(request: Request, site: TheSite, name: str = "", game: str = "") -> Response:
    """With `name`, that player's page, or a choice between those who have it."""
    called = site.desk.club.members.called(name) if name else []
    if name and len(called) < 2:
        return _player_page(request, site, called[0] if called else None, name)

    def context() -> Context:
        members, every = site.desk.club.members, careers(site.desk.outcomes())
        games = list(dict.fromkeys(career.game for career in every))
        chosen = game if game in games else next(iter(games), "")
        figures = {name_key(career.name): career for career in every if career.game == chosen}
        names: dict[str, Member | None] = {} if called else dict.fromkeys(career.name for career in every)
        names |= {members.labels[member.id]: member for member in called or members.listed}
        rows = [(label, names[label], figures.get(name_key(label))) for label in sorted(names, key=sort_key)]
        return {"rows": rows, "games": games, "game": chosen}

    return site.live_page(request, "players.html", context, (name, game[:40]), now_and_then)


@router.get("/players/{member}")
def player(request: Request, site: TheSite, member: str) -> Response:
    return _player_page(request, site, site.desk.club.members[member], "")


def _player_page(request: Request, site: Site, known: Member | None, name: str) -> Response:
    """Somebody who has played only outside events, at the station that hosts this desk, is known by name alone."""

    def context() -> Context:
        club = site.desk.history()
        member = club.members[known.id] if known else None
        key = name_key(club.members.labels[member.id] if member else name)
        games = [outcome for outcome in site.desk.outcomes() if key in map(name_key, outcome.totals)]
        theirs = [career for career in careers(games) if name_key(career.name) == key]
        if not member and not theirs:
            raise Unknown(f"nobody called {name[:80]!r} has played here")
        label = club.members.labels[member.id] if member else theirs[0].name
        return {"club": club, "member": member, "name": label, "careers": theirs}

    return site.live_page(request, "player.html", context, name, now_and_then)


@router.get("/events")
def events(request: Request, site: TheSite) -> Response:
    return site.live_page(request, "events.html", lambda: {"club": site.desk.history()}, version=now_and_then)


@router.get("/seasons/{season}")
def season(request: Request, site: TheSite, season: str) -> Response:
    return site.live_page(request, "season.html", lambda: {"table": site.desk.history().table(season)}, None, lambda: 0)
