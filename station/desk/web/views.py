"""What the templates need to know of a sheet or an event, ready to be laid out."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import Any

from pydantic import BaseModel, ValidationError

from station.desk.alerts import faults
from station.desk.desk import Desk
from station.desk.sheet_cache import per_sheet
from station.exports.sheets import game_grid, match_grid
from station.games import GAMES, Dice, Fill, Match, Roll, name_key
from station.games.parts import file_stem
from station.games.wording import describe_played
from station.insights.parts import ODDS, odds_of
from station.journal import Link, Rejected, Rolled, Sheet, describe_place
from station.tournament.acts import Player, RefereeOrder, Table
from station.tournament.disputes import describe_throw, disputed_throw, gist, throws
from station.tournament.orders import receipts
from station.tournament.paper_entry import form_of
from station.tournament.plan import POLICIES
from station.tournament.state import Tournament

__all__ = [  # for the templates
    "GAMES",
    "ODDS",
    "POLICIES",
    "describe_throw",
    "disputed_throw",
    "faults",
    "file_stem",
    "form_of",
    "game_grid",
    "gist",
    "match_grid",
]

GAME_STYLES = sorted(style.name for style in files(__package__).joinpath("static/games").iterdir())
SOURCES = {"hand": "entered by button", "paper": "from paper", "corrected": "value given by the table"}


@dataclass(frozen=True)
class PlayerTotal:
    name: str
    seat: int
    total: int
    status: str


@dataclass(frozen=True, eq=False)
class TableSummary:
    """A table in brief."""

    at: str  # the match's id and how many entries it has
    stage: str
    mood: str  # "called", "finished", "ready" or "playing"
    progress: int  # per cent
    due: str
    winner: str | None
    scores: tuple[PlayerTotal, ...]  # the leader first
    last_player: str
    last_dice: Dice
    last_box: str
    faces: int


def _summary(sheet: Sheet) -> TableSummary:
    match, waiting = sheet.match, sheet.match.waiting
    setup, totals = match.setup, match.totals
    last = next((move for _, move in reversed(match.history) if isinstance(move, Roll | Fill)), None)
    mood, stage = _mood_and_stage(sheet, begun=last is not None)
    played = sum(card.progress for game in match.games for card in game.cards if card.name in match.players)
    scores = (PlayerTotal(name, seat, totals[name], match.status(name)) for seat, name in enumerate(match.seating))
    return TableSummary(
        at=f"{sheet.id}:{sheet.seq}",
        stage=stage,
        mood=mood,
        progress=int(100 * played / (setup.games * len(match.players))) if waiting else 100,
        due=waiting.player if waiting else "",
        winner=match.winner,
        scores=tuple(sorted(scores, key=lambda s: (s.status == "withdrawn", -s.total, s.name != match.winner))),
        last_player=last.player if last else "",
        last_dice=last.dice if isinstance(last, Roll) else (),
        last_box=describe_played(setup.card, last) if isinstance(last, Fill) else "",
        faces=setup.card.FACES,
    )


def _mood_and_stage(sheet: Sheet, begun: bool) -> tuple[str, str]:
    waiting = sheet.match.waiting
    if sheet.dispute:
        return "called", "Referee called"
    if waiting and begun:
        return "playing", describe_place(waiting, sheet.opened.games, heading=True)
    if waiting:
        return "ready", "Not started"
    if sheet.revised:
        return "finished", "Revised"
    return "finished", "Attested" if sheet.attested_by else "Finished"


def _chances(sheet: Sheet) -> dict[str, float]:
    """Of winning the game under way, if it has odds."""
    match, game = sheet.match, sheet.opened.game
    under_way = match.waiting and match.waiting.phase in ("play", "tie-break") and match.game.begun
    return odds_of(game).chances(match) if under_way and game in ODDS else {}


summary, chances = per_sheet(_summary), per_sheet(_chances)


@lru_cache(maxsize=1024)
def once(macro: Callable[..., str], *arguments: Hashable) -> str:
    """A macro's output, kept: one roll changes one table of the fifty on a page."""
    return macro(*arguments)


def needs(match: Match) -> str:
    game = match.setup.game
    return (odds_of(game).needs(match) or "") if game in ODDS else ""


def percent(share: float) -> str:
    """Never 0 or 100 while a game can still turn."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 - 1e-12 else f"{share:.0%}"


def where(desk: Desk, state: Tournament, table: Table) -> str:
    if holder := desk.access.stations.get(state.event.holders.get(table.id, "")):
        return holder.name
    if table.id in state.event.on_paper:
        return "On paper"
    return "" if state.sheets[table.id].match.finished else "No station"


def seat_list(state: Tournament) -> list[tuple[Player, Table, int]]:
    """The present stage's players by name, each with their table and seat."""
    players = state.event.players
    seats = [(players[key], table, seat) for table in state.tables for seat, key in enumerate(table.seats, 1)]
    return sorted((seat for seat in seats if seat[0].status == "playing"), key=lambda seat: name_key(seat[0].name))


def rulings(state: Tournament, table_id: str) -> list[tuple[RefereeOrder, str]]:
    """The referee's orders to a table, each with what kept it from being carried out, if anything."""
    orders = state.event.orders.get(table_id, ())
    answers = receipts(state.sheets[table_id]) if orders else {}
    return [(order, answers.get(order.id, "on its way to the table")) for order in orders]


@dataclass(frozen=True)
class Thrown:
    link: Link
    place: str
    marks: tuple[str, ...]  # what a referee may want to look into


def throw_list(sheet: Sheet) -> list[Thrown]:
    """The latest first."""
    counted = {move.item.seq: move for move in sheet.moves}
    found = []
    for link in reversed(throws(sheet)):
        entry, move = link.entry, counted.get(link.seq)
        marks = []
        if isinstance(entry, Rejected):
            marks.append(entry.reason)
        elif not move:
            marks.append("does not count now")
        if isinstance(entry, Rolled) and entry.source in SOURCES:
            marks.append(SOURCES[entry.source])
        if move and move.item.corrected and isinstance(move.item.move, Roll | Fill):
            marks.append(f"now {describe_played(sheet.match.setup.card, move.item.move)}")
        found.append(Thrown(link, describe_place(move.place, sheet.opened.games) if move else "", tuple(marks)))
    return found


class DieSeen(BaseModel):
    """A die in a stored reading, in pixels of the throw's picture."""

    value: int
    status: str
    x: float
    y: float
    confidence: float
    size: float = 40
    tilt_deg: float | None = None
    kept: bool = False


def dice_seen(entry: dict[str, Any]) -> list[DieSeen]:
    try:
        return [DieSeen.model_validate(die) for die in (entry.get("reading") or {}).get("dice", ())]
    except (ValidationError, TypeError):
        return []


def confidence(share: float) -> str:
    return "over 99.9%" if share > 0.999 else f"{share:.1%}"
