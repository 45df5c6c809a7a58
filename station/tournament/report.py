"""The standings as people read them. The pages, the CSV and the PDF all lay out one `Report`."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from station.games import GAMES
from station.tournament.event import Unknown
from station.tournament.plan import Stage
from station.tournament.standings import Standing
from station.tournament.state import Tournament

Cell = int | float | str | None
MEASURES = {"lot": "a draw of lots"}  # where a reader needs other words


@dataclass(frozen=True)
class Column:
    heading: str
    cell: Callable[[Standing], Cell]
    weight: Literal["major", "plain", "minor"] = "plain"  # a narrow screen leaves a minor one out


@dataclass(frozen=True)
class Report:
    """One stage's standings or, with none, the whole event's."""

    state: Tournament
    stage: int | None = None
    aliases: Mapping[str, str] = field(default_factory=dict)  # to be shown in place of private IDs

    def __post_init__(self) -> None:
        if self.stage is not None and not 0 <= self.stage <= self.state.event.stage:
            raise Unknown("that stage has not been drawn")

    @property
    def title(self) -> str:
        return "Overall" if self.stage is None else self.state.event.plan.stages[self.stage].name

    @property
    def _latest(self) -> int:
        return self.state.event.stage if self.stage is None else self.stage

    @cached_property
    def next_stage(self) -> Stage | None:
        """The stage that the best go through to, if only so many do."""
        following = self.state.event.plan.stages[self._latest + 1 :]
        return following[0] if following and following[0].places else None

    def _placed(self) -> list[Standing]:
        """In order of merit. A no-show has no rank in any stage, nor has anyone who left without ever scoring."""
        standings = self.state.standings
        scored = {line.player.id for lines in standings.stages for line in lines if line.played}
        ranked: list[Standing] = []
        unranked: list[Standing] = []
        for line in standings.overall if self.stage is None else standings.stages[self.stage]:
            absent = line.player.status == "no-show" or (line.left and line.player.id not in scored)
            if absent or not line.rank:
                unranked.append(replace(line, rank=None, through=False, decided_by=""))
            else:
                tie = "" if unranked and ranked and ranked[-1].total != line.total else line.decided_by
                ranked.append(replace(line, rank=len(ranked) + 1, through=self._goes_through(line), decided_by=tie))
        return ranked + unranked

    def _goes_through(self, line: Standing) -> bool:
        """Once the next stage has been drawn, only those who have a seat in it went through."""
        event, player = self.state.event, line.player
        if not line.table or line.table.stage == event.stage:
            return line.through
        stage = line.table.stage + 1
        seated = event.seat_of(player.id, stage) is not None
        return seated and (player.status == "playing" or self.state.standings.used_place(player, stage))

    @cached_property
    def lines(self) -> list[Standing]:
        """Best first. Nobody is ranked, or goes through, on a table that has no score for them yet."""
        every = self._placed()
        ours = [line for line in every if line.rank and line.table and line.table.stage == self._latest]
        to_play = [line for line in ours if not line.played and line.table and not self._finished(line.table.id)]
        if to_play:
            waiting = {line.player.id for line in to_play}
            scored = self._ranked_anew([line for line in ours if line.player.id not in waiting])
            every = [*scored, *(replace(line, rank=None, through=False) for line in to_play), *every[len(ours) :]]
        marked = len(ours) if self.next_stage else 0
        return [*every[:marked], *(replace(line, through=False) if line.through else line for line in every[marked:])]

    def _finished(self, table: str) -> bool:
        return self.state.sheets[table].match.finished

    def _ranked_anew(self, lines: list[Standing]) -> Iterator[Standing]:
        places = (self.next_stage and self.next_stage.places) or 0
        for rank, line in enumerate(lines, 1):
            through = places > 0 and (line.through or line.player.status == "playing")
            places -= through
            yield line if (line.rank, line.through) == (rank, through) else replace(line, rank=rank, through=through)

    @cached_property
    def cut(self) -> tuple[int, str] | None:
        """How many lines stand above the cut, and what the cut says."""
        above = max((number for number, line in enumerate(self.lines, 1) if line.through), default=0)
        passed_over = any(not line.through and line.player.status == "playing" for line in self.lines[:above])
        if not above or passed_over or not self.next_stage:
            return None
        so_far = "" if self.state.standings.complete(self._latest) else ", as things stand"
        return above, f"Above this line: through to {self.next_stage.name}{so_far}"

    @cached_property
    def columns(self) -> list[Column]:
        """What follows each player's rank and name. A line without a rank has no figures."""
        plan = self.state.event.plan
        place = [Column("Place at table", lambda line: line.place, "plain" if plan.rank_by == "place" else "minor")]
        bonus = [self._bonuses()] if GAMES[plan.game].WIN_BONUS else []
        average = Column("Average game", lambda line: line.average, "minor")
        if self.stage is None:
            return [*map(self._points_in, range(self.state.event.stage + 1)), average, *place, *bonus]
        stage = plan.stages[self.stage]
        games = [_game(index, stage.games) for index in range(stage.games)] if bonus or stage.carry else []
        carried = [Column("Carried over", lambda line: line.carried, "minor")] if stage.carry else []
        wins = [Column("Games won", lambda line: line.wins, "minor")] if stage.games > 1 else []
        return [*place, *wins, average, *carried, *games, *bonus, Column("Points", lambda line: line.total, "major")]

    def _bonuses(self) -> Column:
        stages, won = self.state.standings.stages, Counter[str]()
        for lines in stages if self.stage is None else [stages[self.stage]]:
            won.update({line.player.id: line.bonuses for line in lines})
        return Column("Win bonus", lambda line: won[line.player.id])

    def _points_in(self, stage: int) -> Column:
        points = {line.player.id: line.total for line in Report(self.state, stage).lines if line.rank}
        return Column(self.state.event.plan.stages[stage].name, lambda line: points.get(line.player.id), "major")

    def cells(self, line: Standing) -> list[Cell]:
        """A finalist who has yet to play still shows the earlier stages."""
        earlier = self.state.event.stage + 1 if self.stage is None else 0
        return [each.cell(line) if line.rank or index < earlier else None for index, each in enumerate(self.columns)]

    def notes(self, line: Standing) -> tuple[str, ...]:
        status, rule = line.player.status, line.decided_by
        unscored = "playing on paper" if line.table and line.table.id in self.state.event.on_paper else "yet to play"
        applies = {
            status: status != "playing",
            unscored if line.table else "no seat": status == "playing" and not line.rank,
            f"tie lost on {MEASURES.get(rule, rule)}": rule not in ("", "withdrawal"),
            "left the table": line.left and status == "playing",
            "revised": bool(line.table and self.state.revised(line.table.id)),
        }
        return tuple(words for words, so in applies.items() if so)

    @property
    def key(self) -> list[str]:
        """How to read the table."""
        event, told = self.state.event, []
        if self.next_stage:
            told.append(f"The best {self.next_stage.places} go through to {self.next_stage.name}.")
        elif following := event.plan.stages[self._latest + 1 :]:
            told.append(f"Everyone still in goes on to {following[0].name}.")
        if self.stage is None and event.stage > 0:
            told.append("Those who reached a later stage come first, and are ordered by that stage.")
        first, *rest = (MEASURES.get(rule, rule) for rule in event.plan.ranking)
        told.append(f"The order is by {first}. Players who are level are parted by {', then '.join(rest)}.")
        if bonus := GAMES[event.plan.game].WIN_BONUS:
            told.append(f"Each game's winner gets a win bonus of {bonus}, which is included in the points.")
            if any(line.player.status == "disqualified" and line.bonuses for line in self.lines):
                told.append("A disqualified winner's bonus passes to nobody.")
        if any(line.left and line.rank for line in self.lines):
            told.append("Whoever left a table early keeps their points, and ranks below those who finished.")
        return [*told, event.amended] if event.amended else told

    @property
    def absences(self) -> list[str]:
        """The reasons that the referee gave."""
        out = (line.player for line in self.lines if line.player.status != "playing")
        given = ((player, self.state.event.reasons.get(player.id)) for player in out)
        return [f"{player.name}, {player.status}: {reason.rstrip('.')}." for player, reason in given if reason]

    def rows(self) -> list[list[Cell]]:
        """A heading, then a row for each line."""

        def row(who: list[Cell], cells: list[Cell], note: str, through: str) -> list[Cell]:
            return [*who, *cells, note, *([through] if self.next_stage else [])]

        return [
            row(["Rank", "ID", "Name", "Club"], [each.heading for each in self.columns], "Note", "Goes through"),
            *(
                row(
                    [line.rank, self.aliases.get(line.player.id, line.player.id), line.player.name, line.player.club],
                    self.cells(line),
                    "; ".join(self.notes(line)),
                    "yes" if line.through else "",
                )
                for line in self.lines
            ),
        ]


def _game(index: int, games: int) -> Column:
    return Column(f"Game {index + 1}" if games > 1 else "Game", lambda line: line.games[index], "minor")
