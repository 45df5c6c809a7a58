"""All that a desk keeps beside its events' logs, as one immutable value."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from station.journal import Outcome, Tally
from station.tournament.club.members import Member, Members
from station.tournament.club.season import MOST_EVENTS, Season, SeasonTable
from station.tournament.club.summary import FinishedGame, Placing, Score, Summary
from station.tournament.event import Refused, Unknown
from station.tournament.state import Tournament

MOST_SEASONS = 200


@dataclass(frozen=True)
class Appearance:
    """A player's part in one event."""

    event: Summary
    placing: Placing
    games: Sequence[FinishedGame]

    def score(self, game: FinishedGame) -> Score:
        return game.scores[self.placing.player.id]

    def outcome(self, game: FinishedGame) -> str:
        """In a word or two, where there is any to say."""
        if self.placing.player.status == "disqualified":
            return "disqualified"
        if not self.score(game).whole:
            return "withdrawn"
        return "won" if game.winner == self.placing.player.id else ""


@dataclass(frozen=True, eq=False)
class Club:
    events: Mapping[str, Summary] = field(default_factory=dict)  # in the order in which they were opened
    members: Members = field(default_factory=Members)
    seasons: Mapping[str, Season] = field(default_factory=dict)

    def event(self, event_id: str) -> Summary:
        if event_id not in self.events:
            raise Unknown("there is no such event")
        return self.events[event_id]

    @property
    def latest(self) -> Summary:
        """The event that was opened last. It is the present one, unless an earlier one is being corrected."""
        return [*self.events.values()][-1]

    def with_event(self, state: Tournament) -> "Club":
        return replace(self, events={**self.events, state.event.id: Summary.of(state)})

    def enrolled(self, state: Tournament) -> "Club":
        return self.with_members(self.members.enrolled(state.event.id, state.event.players, {}))

    def with_members(self, members: Members) -> "Club":
        return self if members is self.members else replace(self, members=members)

    def season(self, season_id: str) -> Season:
        if season_id not in self.seasons:
            raise Unknown("there is no such season")
        return self.seasons[season_id]

    def seasons_of(self, event_id: str) -> list[Season]:
        return [season for season in self.seasons.values() if event_id in season.events]

    def with_season(self, season: Season) -> "Club":
        if len(seasons := {**self.seasons, season.id: season}) > MOST_SEASONS:
            raise Refused(f"a desk keeps {MOST_SEASONS} seasons at most")
        for event in season.events:
            self.event(event)
        return replace(self, seasons=seasons)

    def without_season(self, season_id: str) -> "Club":
        gone = self.season(season_id)
        return replace(self, seasons={key: season for key, season in self.seasons.items() if season is not gone})

    def in_seasons(self, event_id: str, seasons: Sequence[str]) -> "Club":
        """With an event added to these seasons."""
        club = self
        for season in map(self.season, dict.fromkeys(seasons)):
            if len(season.events) >= MOST_EVENTS:
                raise Refused(f"{season.name} has the {MOST_EVENTS} events that a season may have; begin a new season")
            club = club.with_season(season.model_copy(update={"events": (*season.events, event_id)}))
        return club

    def table(self, season_id: str) -> SeasonTable:
        season = self.season(season_id)
        return SeasonTable(season, [event for event in self.events.values() if event.id in season.events], self.members)

    def appearances(self, member: Member) -> list[Appearance]:
        """The latest first."""
        entered = ((event, member.entries.get(event.id, "")) for event in reversed([*self.events.values()]))
        return [
            Appearance(event, event.placings[player], [game for game in event.games if player in game.scores])
            for event, player in entered
            if player in event.placings
        ]

    def outcomes(self) -> Iterator[Outcome]:
        """Every finished game, under names that no two players share. A disqualified player's part is left out."""
        for event in self.events.values():
            names = {
                player: self.members.labels[member]
                for player, member in self.members.of_event(event.id).items()
                if player in event.placings and event.placings[player].player.status != "disqualified"
            }
            for game in event.games:
                totals = {names[key]: score.total for key, score in game.scores.items() if score.whole and key in names}
                yield Outcome(game.table, event.game, totals, names.get(game.winner or ""))

    def tallies(self) -> Iterator[Tally]:
        return chain.from_iterable(event.tallies for event in self.events.values())


def next_name(name: str) -> str:
    """A name for the event after this one. A year is left alone.

    >>> next_name("Spring 2026, week 9"), next_name("Club night")
    ('Spring 2026, week 10', 'Club night')
    """
    return re.sub(r"(?<![\d/.-])\d{1,3}$", lambda number: str(int(number[0]) + 1), name)
