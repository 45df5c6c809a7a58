"""What lasts from event to event: players' records, seasons, and next week's event."""

from typing import Annotated

from fastapi import APIRouter, Form, Request
from fastapi.responses import Response

from station.desk.erasure import Erasure, private_entrances
from station.desk.web.referee.forms import Ask, Me, Text, go
from station.desk.web.site import TheSite
from station.tournament import questions
from station.tournament.acts import new_id
from station.tournament.club.club import Club, next_name
from station.tournament.club.season import Season
from station.tournament.event import Refused
from station.tournament.paper_entry import read_numbers
from station.tournament.plan import Plan
from station.tournament.roster import tidy

router = APIRouter(prefix="/referee")
Ticked = Annotated[list[str] | None, Form()]


def _name(typed: str) -> str:
    if not (name := tidy(typed)):
        raise Refused("type the player's name")
    return name


@router.get("/club", include_in_schema=False)
def club_page(request: Request, site: TheSite) -> Response:
    club, store = site.desk.history(), site.desk.store
    private = [event for event in club.events if private_entrances(store.log(event), club.members)]
    return site.page(request, "referee/club.html", club=club, private=private)


@router.post("/events/{event}/clear")
def clear(site: TheSite, ask: Ask, event: str) -> Response:
    """Takes a roster's own IDs, and those who were taken off it, out of a log that release 1.0.0 wrote."""

    def cleared(erasure: Erasure) -> None:
        summary = erasure.club.event(event)
        erasure.clear(summary.id)
        ask(questions.about_clearing(summary.name))

    site.desk.erase(cleared)
    return go("/club")


@router.post("/next")
def open_next(site: TheSite, after: Annotated[str, Form(description="An event's id")], name: Text = "") -> Response:
    """Opens an event with the format, the players and the seasons of another."""
    desk = site.desk
    event, club = desk.event(after).event, desk.club
    if not (present := desk.present.event).closed:
        raise Refused(f"{present.plan.name} is open; close it first")
    plan = Plan.model_validate(event.plan.model_dump() | {"name": name or next_name(event.plan.name)})
    members = club.members.of_event(event.id)
    returning = [members[player] for player in event.players if not club.members[members[player]].forgotten]
    desk.open(plan, returning, [each.id for each in club.seasons_of(event.id)])
    return go("/players")


@router.get("/members/{member}", include_in_schema=False)
def member_page(request: Request, site: TheSite, member: str) -> Response:
    club = site.desk.history()
    return site.page(request, "referee/member.html", club=club, member=club.members[member])


@router.post("/members/{member}/name")
def rename(site: TheSite, referee: Me, member: str, name: Text, club: Text = "") -> Response:
    """Corrects a player's name and club in their record, and in the present event while it is open."""
    site.desk.correct(lambda members: members.renamed(member, _name(name), tidy(club)), referee.name)
    return go(f"/members/{site.desk.club.members[member].id}?done=name")


@router.post("/members/{member}/merge")
def merge(site: TheSite, referee: Me, ask: Ask, member: str, other: Text) -> Response:
    """Gives this record the events of the `other`."""
    ask(questions.about_merging(site.desk.club.members, member, other))
    site.desk.correct(lambda members: members.merged(member, other), referee.name)
    return go(f"/members/{site.desk.club.members[member].id}?done=merged")


@router.post("/members/{member}/split")
def split(site: TheSite, referee: Me, member: str, name: Text, club: Text = "", events: Ticked = None) -> Response:
    """Moves some of this player's events to a new record."""
    moved = [event for event in events or () if event in site.desk.club.members[member].entries]
    player = site.desk.club.members[member].entries[moved[0]] if moved else ""
    site.desk.correct(lambda members: members.split(member, moved, _name(name), tidy(club)), referee.name)
    return go(f"/members/{site.desk.club.members.of_event(moved[0])[player]}?done=split")


@router.post("/members/{member}/unlike")
def tell_apart(site: TheSite, referee: Me, member: str, other: Text) -> Response:
    """Says that a namesake is somebody else."""
    site.desk.correct(lambda members: members.told_apart(member, other), referee.name)
    return go()


@router.post("/members/{member}/forget")
def forget(site: TheSite, ask: Ask, member: str) -> Response:
    """Erases a person. A placeholder takes their name in each of their events, which must all be closed."""

    def forgotten(erasure: Erasure) -> None:
        members = erasure.club.members
        erasure.forget(member)
        events = (state.event.plan.name for state in erasure.events.values())
        ask(questions.about_forgetting(members.labels[members[member].id], events))

    site.desk.erase(forgotten)
    return go("/club?done=forgotten")


@router.get("/season", include_in_schema=False)
def season_page(request: Request, site: TheSite, id: str = "") -> Response:
    club, state = site.desk.history(), site.desk.state
    season = club.season(id) if id else Season(id="", name="League", events=(state.event.id,) if state else ())
    return site.page(request, "referee/season.html", club=club, season=season)


@router.post("/seasons")
def save_season(
    site: TheSite,
    ask: Ask,
    name: Text,
    points: Annotated[str, Form(description="For first place, second and so on, with spaces or commas between")],
    others: Text = "",
    best: Text = "",
    events: Ticked = None,
    id: Annotated[str, Form(description="Without it, the season is a new one")] = "",
    seen: Annotated[int | None, Form(ge=0, description="How many events there were; later ones stay in it")] = None,
) -> Response:
    fields = {"name": name, "points": read_numbers(points, "the points"), "others": others or 0, "best": best or None}
    season = Season.model_validate(fields | {"id": id or new_id(), "events": tuple(dict.fromkeys(events or ()))})

    def saved(club: Club) -> Club:
        if not id:
            return club.with_season(season)
        old, unseen = club.season(id), [] if seen is None else list(club.events)[seen:]
        kept = [event for event in unseen if event in old.events and event not in season.events]
        new = season.model_copy(update={"events": (*season.events, *kept)})
        ask(questions.about_season(club, old, new))
        return club.with_season(new)

    site.desk.arrange(saved)
    return go("/club")


@router.post("/seasons/{season}/delete")
def delete_season(site: TheSite, ask: Ask, season: str) -> Response:
    """Its events stay."""
    ask(questions.about_deleting(site.desk.club.season(season)))
    site.desk.arrange(lambda club: club.without_season(season))
    return go("/club")
