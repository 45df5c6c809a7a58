"""A named run of events, and its table."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from station.errors import StationError
from station.exports.spreadsheet import csv_bytes
from station.tournament.club.members import Member, Members
from station.tournament.club.summary import Placing, Summary
from station.tournament.names import sort_key
from station.tournament.plan import FrozenModel, Title

Points = Annotated[int, Field(ge=0, le=9999)]
MOST_EVENTS = 200
SHORT = {"disqualified": "DQ", "no-show": "NS", "not played": "NP"}  # for a narrow column


class Season(FrozenModel):
    id: str
    name: Title
    points: tuple[Points, ...] = Field(default=(10, 8, 6, 5, 4, 3, 2), min_length=1, max_length=100)
    others: Points = Field(default=1, description="For any lower place")
    best: int | None = Field(default=None, ge=1, le=MOST_EVENTS, description="How many results count; null for all")
    events: tuple[str, ...] = Field(default=(), max_length=MOST_EVENTS)

    @model_validator(mode="after")
    def _falling(self) -> Self:
        if (points := [*self.points, self.others]) != sorted(points, reverse=True):
            raise StationError("a place cannot be worth more points than the one above it")
        return self

    def points_for(self, rank: int | None) -> int:
        if not rank:
            return 0
        return self.points[rank - 1] if rank <= len(self.points) else self.others

    @property
    def rules(self) -> list[str]:
        lower = f"and {self.others} for any lower place" if self.others else "and none for a lower place"
        best = "best result counts" if self.best == 1 else f"best {self.best} results count"
        return [
            f"Points for a place in an event, from first down: {', '.join(map(str, self.points))}, {lower}.",
            f"Each player's {best}; any others are in brackets." if self.best else "Every result counts.",
            "A no-show or a disqualified player has no place, and gets no points for that event.",
            "Players who are level are parted by more first places, then more second places, and so on, over all their "
            "events. If that does not part them, they share a rank.",
            "An event counts once it is closed with every drawn table finished.",
        ]


def counts(event: Summary) -> bool:
    return event.closed and event.finished


@dataclass(frozen=True)
class Result:
    placing: Placing
    points: int
    counted: bool

    @property
    def cell(self) -> int | str:
        if not self.placing.rank:
            return self.placing.player.status if self.placing.player.status in SHORT else "not played"
        return self.points if self.counted else f"({self.points})"

    @property
    def mark(self) -> int | str:
        return SHORT.get(str(self.cell), self.cell)


@dataclass(frozen=True)
class SeasonLine:
    rank: int | None  # None without a place in any event
    member: Member
    name: str
    results: Mapping[str, Result]  # by event
    total: int


@dataclass(frozen=True)
class SeasonTable:
    season: Season
    events: Sequence[Summary]  # the season's, in the order in which they were opened
    members: Members

    @cached_property
    def counted(self) -> list[Summary]:
        return list(filter(counts, self.events))

    @cached_property
    def lines(self) -> list[SeasonLine]:
        results = {member.id: found for member in self.members.listed if (found := self._results(member))}
        totals = {key: sum(each.points for each in theirs.values() if each.counted) for key, theirs in results.items()}
        places = {
            key: sorted(filter(None, (r.placing.rank for r in theirs.values()))) for key, theirs in results.items()
        }
        merit = {key: (-totals[key], [*places[key], float("inf")]) for key in results}
        order = sorted(results, key=lambda key: (merit[key], sort_key(self.members.labels[key])))
        lines: list[SeasonLine] = []
        for number, key in enumerate(order, 1):
            level = lines and merit[key] == merit[lines[-1].member.id]
            rank = (lines[-1].rank if level else number) if places[key] else None
            lines.append(SeasonLine(rank, self.members[key], self.members.labels[key], results[key], totals[key]))
        return lines

    def _results(self, member: Member) -> dict[str, Result]:
        entered = ((event, member.entries[event.id]) for event in self.counted if event.id in member.entries)
        placings = {event.id: event.placings[player] for event, player in entered}
        points = {event: self.season.points_for(placing.rank) for event, placing in placings.items()}
        best = sorted(points, key=lambda event: -points[event])[: self.season.best]
        return {event: Result(placing, points[event], event in best) for event, placing in placings.items()}

    @property
    def abbreviations(self) -> list[str]:
        used = {result.cell for line in self.lines for result in line.results.values()}
        return [f"{mark}: {word}." for word, mark in SHORT.items() if word in used]

    def rows(self) -> list[list[int | str | None]]:
        """A heading, then a row for each player."""
        rows: list[list[int | str | None]] = [
            ["Rank", "ID", "Name", "Club", *(f"{event.name}, {event.date}" for event in self.counted), "Total"]
        ]
        for line in self.lines:
            cells = (result.cell if result else None for result in self._across(line))
            rows.append([line.rank, line.member.id, line.name, line.member.club, *cells, line.total])
        return rows

    def export(self, format: Literal["csv", "pdf", "json"]) -> bytes:
        if format != "pdf":
            return csv_bytes(self.rows()) if format == "csv" else json.dumps(self.as_json()).encode()
        from station.exports.pdf_page import table_pdf

        events = [f"{number}: {event.name}, {event.date}." for number, event in enumerate(self.counted, 1)]
        rows: list[list[int | str | None]] = [
            [line.rank, line.name, line.total, *(result.mark if result else None for result in self._across(line))]
            for line in self.lines
        ]
        about = f"After {len(events)} {'event' if len(events) == 1 else 'events'}"
        notes = [" ".join(events), *self.season.rules, *self.abbreviations]
        return table_pdf(self.season.name, ["Rank", "Name", "Total", *range(1, len(events) + 1)], rows, about, notes)

    def _across(self, line: SeasonLine) -> list[Result | None]:
        return [line.results.get(event.id) for event in self.counted]

    def as_json(self) -> dict[str, Any]:
        events = [{"id": each.id, "name": each.name, "date": each.date, "counts": counts(each)} for each in self.events]
        table = [
            {"rank": line.rank, "id": line.member.id, "name": line.name, "club": line.member.club, "total": line.total}
            | {"results": {event: _as_json(result) for event, result in line.results.items()}}
            for line in self.lines
        ]
        return self.season.model_dump() | {"rules": self.season.rules, "events": events, "table": table}


def _as_json(result: Result) -> dict[str, Any]:
    placing = result.placing
    return {"rank": placing.rank, "status": placing.player.status, "points": result.points, "counted": result.counted}
