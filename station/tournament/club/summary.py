"""What an event came to. It is stored, so that history and seasons need not work every event out again."""

from station.journal import Tally
from station.tournament import dice
from station.tournament.acts import Player, Table
from station.tournament.amendment import public
from station.tournament.plan import FrozenModel
from station.tournament.report import Report
from station.tournament.sheet_cache import per_sheet
from station.tournament.state import Tournament

_tallies = per_sheet(dice.tallies_by_die)


class Placing(FrozenModel):
    player: Player
    rank: int | None
    reason: str = ""  # for the player's status


class Score(FrozenModel):
    total: int
    whole: bool  # the player saw the game to its end


class FinishedGame(FrozenModel):
    table: str
    label: str
    scores: dict[str, Score]  # by player's ID
    winner: str | None  # by the rolls, even if since disqualified


class Summary(FrozenModel):
    id: str
    name: str
    date: str
    game: str
    closed: bool
    finished: bool  # every table that was drawn
    champion: str | None  # a player's ID
    placings: dict[str, Placing]  # by player's ID, best first
    games: tuple[FinishedGame, ...]
    tables: tuple[str, ...]  # replaced ones too
    tallies: tuple[Tally, ...]

    @classmethod
    def of(cls, state: Tournament) -> "Summary":
        state = public(state)
        event, champion = state.event, state.standings.champion
        return cls(
            id=event.id,
            name=event.plan.name,
            date=event.date,
            game=event.plan.game,
            closed=event.closed,
            finished=bool(event.seeds) and all(map(state.standings.complete, range(event.stage + 1))),
            champion=champion.id if champion else None,
            placings={
                line.player.id: Placing(
                    player=line.player, rank=line.rank, reason=event.reasons.get(line.player.id, "")
                )
                for line in Report(state).lines
            },
            games=tuple(game for table in event.tables.values() for game in _games(state, table)),
            tables=tuple(state.sheets),
            tallies=tuple(tallies_of(state)),
        )

    @property
    def winner(self) -> Player | None:
        return self.placings[self.champion].player if self.champion else None


def tallies_of(state: Tournament) -> list[Tally]:
    return [tally for table in state.event.tables for tally in _tallies(state.sheets[table])]


def _games(state: Tournament, table: Table) -> list[FinishedGame]:
    match, ids = state.sheets[table.id].match, {name: key for key, name in state.event.names[table.id].items()}
    return [
        FinishedGame(
            table=table.id,
            label=state.event.label(table) + (f", game {number}" if match.setup.games > 1 else ""),
            scores={
                ids[card.name]: Score(total=card.total, whole=game.played_out(card))
                for card in game.cards
                if card.name in ids and card.turns_played
            },
            winner=ids.get(game.winner or ""),
        )
        for number, game in enumerate(match.games, 1)
        if game.finished
    ]
