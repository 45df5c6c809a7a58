"""Who leads each stage, who goes through, and the order of the whole event."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Any

from station.games import Match
from station.tournament.acts import Player, Table
from station.tournament.event import Event


@dataclass(frozen=True)
class Standing:
    """A player's part in one stage. A player who has no seat yet has no table."""

    player: Player
    table: Table | None = None
    games: tuple[int | None, ...] = ()  # None where the player has not played
    bonuses: int = 0
    carried: int = 0
    wins: int = 0
    place: int = 0  # at the table
    played: bool = False  # has finished a turn in this stage, or carries points into it
    left: bool = False  # before the table had finished
    full_games: tuple[int, ...] = ()  # every game of the event, so far, that the player played to its end
    rank: int | None = None
    through: bool = False
    decided_by: str = ""  # what puts this player below the one above, when they have the same points

    @property
    def total(self) -> int:
        return self.carried + self.bonuses + sum(filter(None, self.games))

    @property
    def counts(self) -> bool:
        """Whether the line gets a rank. A no-show keeps what was played in an earlier stage."""
        status = self.player.status
        return status != "disqualified" and (status != "no-show" or any(game is not None for game in self.games))

    @property
    def average(self) -> float | None:
        return round(fmean(self.full_games), 1) if self.full_games else None

    def as_json(self) -> dict[str, Any]:
        seat = {"stage": self.table and self.table.stage, "table": self.table and self.table.id}
        facts = ("rank", "bonuses", "carried", "total", "wins", "average", "through", "decided_by", "place", "played")
        return self.player.model_dump() | seat | {"games": list(self.games)} | {f: getattr(self, f) for f in facts}


def has_scored(match: Match, name: str) -> bool:
    return any(card.turns_played or card.rolls for game in match.games for card in game.cards if card.name == name)


class Standings:
    """Worked out from the event and each table's match, and from nothing else."""

    def __init__(self, event: Event, matches: Mapping[str, Match]) -> None:
        self.event, self.matches = event, matches

    @cached_property
    def stages(self) -> list[list[Standing]]:
        """Each stage drawn so far, best first."""
        stages: list[list[Standing]] = []
        for stage in range(self.event.stage + 1):
            before = {line.player.id: line for lines in stages for line in lines}
            lines = [line for table in self.event.tables_of(stage) for line in self._at_table(table, before)]
            stages.append(self._ranked(stage, lines))
        return stages

    @cached_property
    def overall(self) -> list[Standing]:
        """Everyone, by the last stage they reached and their order in it. Those without a rank come last."""
        latest: dict[str, Standing] = {}
        every = [line for lines in reversed(self.stages) for line in lines]
        for line in sorted(every, key=lambda line: not line.rank):
            latest.setdefault(line.player.id, line)
        unseated = [Standing(player) for player in self.event.players.values() if player.id not in latest]
        return [replace(line, rank=line.rank and rank) for rank, line in enumerate(latest.values(), 1)] + unseated

    def complete(self, stage: int) -> bool:
        return 0 <= stage <= self.event.stage and all(self.matches[t.id].finished for t in self.event.tables_of(stage))

    @property
    def champion(self) -> Player | None:
        last = len(self.event.plan.stages) - 1
        if not all(map(self.complete, range(last + 1))):
            return None
        return next((line.player for line in self.stages[last] if line.rank), None)

    def field(self, stage: int) -> list[Player]:
        """Who should play a stage, as things stand. While nobody has been cut, that includes late entrants."""
        if self.event.plan.is_open_to_all(stage):
            return [player for player in self.event.players.values() if player.status == "playing"]
        return [line.player for line in self.stages[stage - 1] if line.through]

    def used_place(self, player: Player, stage: int) -> bool:
        """Whether the player has played in a stage, if only on paper so far. Leaving then frees no place in it."""
        if not (table := self.event.seat_of(player.id, stage)):
            return False
        on_paper = table.id in self.event.begun and player.status != "no-show"
        return on_paper or has_scored(self.matches[table.id], self.event.name_at(table.id, player))

    def _at_table(self, table: Table, before: Mapping[str, Standing]) -> list[Standing]:
        match, stage = self.matches[table.id], self.event.plan.stages[table.stage]
        totals, bonuses, staying = match.totals, match.bonuses, match.players
        sheets = [{card.name: card for card in game.cards} for game in match.games]
        players = [self.event.players[seat] for seat in table.seats]

        def standing(player: Player) -> tuple[bool, int, bool]:
            name = self.event.name_at(table.id, player)
            return player.status == "disqualified" or name not in staying, -totals.get(name, 0), name != match.winner

        order = sorted(map(standing, players))
        lines = []
        for player in players:
            earlier, name = before.get(player.id) or Standing(player), self.event.name_at(table.id, player)
            cards = [sheet.get(name) for sheet in sheets]
            games = [card.total if card and card.turns_played else None for card in cards]
            full = [card.total for game, card in zip(match.games, cards, strict=True) if card and game.played_out(card)]
            line = Standing(
                player,
                table,
                games=(*games, *[None] * (stage.games - len(games))),
                bonuses=bonuses.get(name, 0),
                carried=earlier.total if stage.carry else 0,
                wins=sum(game.winner == name for game in match.games),
                place=order.index(standing(player)) + 1,
                played=any(game is not None for game in games) or (stage.carry and earlier.played),
                left=name not in staying,
                full_games=(*earlier.full_games, *full),
            )
            lines.append(line)
        return lines

    def _ranked(self, stage: int, lines: list[Standing]) -> list[Standing]:
        plan, ranking = self.event.plan, self.event.plan.ranking

        def measures(line: Standing) -> dict[str, int]:
            """Lower is better."""
            every = {
                "points": -line.total,
                "place at the table": line.place,
                "games won": -line.wins,
                "best single game": -max((game or 0 for game in line.games), default=0),
                "lot": self.event.lot(stage, line.player.id),
            }
            finishing = {"status": not line.counts, "withdrawal": line.left}
            return finishing | {name: every[name] for name in ranking}

        scored = sorted(((measures(line), line) for line in lines), key=lambda pair: tuple(pair[0].values()))
        places = (plan.stages[stage + 1].places or len(lines)) if stage + 1 < len(plan.stages) else 0
        complete = self.complete(stage)
        ranked: list[Standing] = []
        for index, (mine, line) in enumerate(scored):
            if line.counts:
                through = places > 0 and (line.player.status == "playing" or self.used_place(line.player, stage + 1))
                places -= through
                above = scored[index - 1][0]
                level = complete and index and above["points"] == mine["points"]
                decided_by = next(name for name in mine if mine[name] != above[name]) if level else ""
                line = replace(line, rank=index + 1, through=through, decided_by=decided_by)
            ranked.append(line)
        return ranked
