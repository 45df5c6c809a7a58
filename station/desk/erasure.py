"""Works out all that must change for a person, or a roster's IDs, to be gone from the desk. Nothing here writes."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from station.desk import shelf
from station.desk.store import Fact, Store
from station.games import name_key
from station.journal import Link
from station.journal.anonymous import FORMER, mention_of
from station.tournament import amendment
from station.tournament.acts import is_given
from station.tournament.amendment import Rewording, Swap
from station.tournament.club.club import Club
from station.tournament.club.members import Member, Members
from station.tournament.entrances import Entrance, entrances
from station.tournament.event import Refused
from station.tournament.state import Tournament


@dataclass
class Erasure:
    store: Store
    club: Club
    events: dict[str, Tournament] = field(default_factory=dict)  # those that change, as they are to be
    facts: list[Fact] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    in_open_events: bool = False  # too, which is only safe if no station will go on with their tables

    def forget_name(self, name: str) -> None:
        """Whoever a sheet has shown with this name, or else the one player who has or had it."""
        members, key = self.club.members, name_key(name)
        found = set()
        for event in self.club.events:
            for who in entrances(self.store.log(event)):
                if not who.struck and key in map(name_key, who.names):
                    found.add(members.of_event(event)[who.id])
        called = [member.id for member in members.called(name)]
        for member in sorted(found or (called if len(called) == 1 else ())):
            if not members[member].forgotten:
                self.forget(member)
        for event in self.club.events:
            log = self._log(event)
            if struck := _struck_as(log, {key}):
                self._amend(event, amendment.swaps_for(log, struck), {}, name)

    def forget(self, member_id: str) -> None:
        members = self.club.members
        member, stand_in = members.remembered(member_id), _stand_in(members)
        mentions = dict.fromkeys(_spellings(member), stand_in)
        has_namesake = any(other is not member for name in member.names for other in members.like(name))
        for event in self.store.events():
            log = self._log(event)
            theirs = {who: stand_in for who in entrances(log) if not who.struck and who.id == member.entries.get(event)}
            swaps = amendment.swaps_for(log, theirs | _struck_as(log, member.names))
            if swaps or (not has_namesake and self._is_mentioned(event, mentions)):
                self._amend(event, swaps, mentions, member.name)
        self.club = self.club.with_members(self.club.members.forgetting(member.id, stand_in))
        self._reword_the_rest(Rewording(mentions, [each.name for each in members.listed if each is not member]))

    def clear(self, event: str) -> None:
        log = self._log(event)
        swaps = amendment.swaps_for(log, private_entrances(log, self.club.members))
        self._amend(event, swaps, {}, "Its roster")

    def _log(self, event: str) -> Sequence[Link]:
        return self.events[event].log if event in self.events else self.store.log(event)

    def _is_mentioned(self, event: str, names: Collection[str]) -> bool:
        """A first look, which saves replaying every event."""
        entries = [link.data for links in self.store.chains(event).values() for link in links]
        return bool(
            mention_of([json.dumps(name, ensure_ascii=False)[1:-1] for name in names]).search(_as_text(entries))
        )

    def _amend(self, event: str, swaps: Sequence[Swap], mentions: Mapping[str, str], who: str) -> None:
        state = self.events.get(event) or shelf.load_event(self.store, event)
        if (amended := amendment.amended(state, swaps, mentions)) is state:
            return
        if not (state.event.closed or self.in_open_events):
            raise Refused(f"{who} is in {state.event.plan.name}, which is open; close it first")
        self.events[event] = amended
        members = self.club.members.with_new_ids(event, amendment.new_ids(swaps))
        self.club = self.club.with_members(members).with_event(amended)
        self.files += self.store.picture_files(state.sheets, amendment.pictures_of_players(state, swaps))
        self.files += self.store.copies()
        self.facts += self._conflicts(amended, [*mentions, *(name for swap in swaps for name in swap.who.names)])

    def _conflicts(self, amended: Tournament, names: Collection[str]) -> Iterator[Fact]:
        """Refused entries no longer fit a journal that has been sealed anew."""
        kind, tables = f"conflict {amended.event.id}", amended.event.amendments[-1].tables
        for key, conflict in self.store.facts(kind).items():
            if conflict["table"] in tables or mention_of(names).search(_as_text(conflict)):
                yield kind, key, None

    def _reword_the_rest(self, reword: Rewording) -> None:
        """A season, a station or a referee may be named after the person."""
        for season in self.club.seasons.values():
            if (name := reword("name", season.name)) != season.name:
                self.club = self.club.with_season(season.model_copy(update={"name": name}))
        for kind in ("session", "station"):
            for key, fact in self.store.facts(kind).items():
                if (name := reword("name", fact["name"])) != fact["name"]:
                    self.facts.append((kind, key, fact | {"name": name}))


def private_entrances(log: Sequence[Link], members: Members) -> dict[Entrance, str]:
    """What a log from before version 3 may hold and the public may not see, each with any stand-in that it needs.

    That is a roster's own IDs, and those who were taken off a roster and are not otherwise known here.
    """
    found = {}
    for who in entrances(log):
        taken_back = who.struck and who.names[-1] != who.stand_in and not any(map(members.called, who.spellings))
        if taken_back or is_given(who.id):
            found[who] = who.stand_in if who.struck else ""
    return found


def _struck_as(log: Sequence[Link], names: set[str]) -> dict[Entrance, str]:
    struck = (who for who in entrances(log) if who.struck)
    return {who: who.stand_in for who in struck if not names.isdisjoint(map(name_key, who.spellings))}


def _spellings(member: Member) -> list[str]:
    """An ID that is a mere number could be anything in a text."""
    ids = (key for key in member.roster_ids.values() if len(key) > 4 or not key.isdecimal())
    return [member.name, *(name for name, _ in member.formerly), *(key for key in ids if len(key) > 2)]


def _stand_in(members: Members) -> str:
    return next(name for number in count(1) if not members.called(name := f"{FORMER} {number}"))


def _as_text(data: object) -> str:
    return json.dumps(data, ensure_ascii=False)
