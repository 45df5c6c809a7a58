"""What the templates need to know of a sheet or an event, ready to be laid out."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import Any

from pydantic import BaseModel, ValidationError

from station.desk.alerts import faults
from station.desk.desk import Desk
from station.exports.occasion import Occasion
from station.exports.sheets import game_grid, match_grid
from station.games import GAMES, Card, Dice, Fill, Match, Roll
from station.games.moves import spell
from station.games.parts import file_stem
from station.games.wording import describe_place, describe_played
from station.insights.parts import ODDS, odds_of
from station.journal import Link, Rejected, Rolled, Sheet
from station.tournament.acts import Player, RefereeOrder, Table
from station.tournament.club.club import next_name
from station.tournament.club.season import counts
from station.tournament.dice import PAPER
from station.tournament.disputes import describe_throw, disputed_throw, gist, throws
from station.tournament.names import plain, sort_key, unmarked
from station.tournament.orders import receipts
from station.tournament.paper_entry import form_of, typed_games
from station.tournament.plan import POLICIES, Plan
from station.tournament.questions import listed
from station.tournament.report import Report
from station.tournament.seating import unplaced
from station.tournament.sheet_cache import per_sheet
from station.tournament.shown import Shown, at_a_station, shown
from station.tournament.state import Tournament

__all__ = [  # for the templates
    "GAMES",
    "ODDS",
    "PAPER",
    "POLICIES",
    "at_a_station",
    "counts",
    "describe_throw",
    "disputed_throw",
    "faults",
    "file_stem",
    "form_of",
    "game_grid",
    "gist",
    "match_grid",
    "next_name",
    "plain",
    "shown",
    "typed_games",
    "unmarked",
    "unplaced",
]

GAME_STYLES = sorted(style.name for style in files(__package__).joinpath("static/games").iterdir())
BRIEF_NAME = 18  # letters
TIE_BREAKS = {"tie-break": "Tie-breaker", "match-tie-break": "Match tie-breaker"}
SOURCES = {"hand": "entered by button", "paper": "from paper", "corrected": "value given by the table"}


@dataclass(frozen=True)
class PlayerTotal:
    name: str
    seat: int
    total: int
    status: str

    @property
    def is_out(self) -> bool:
        return self.status not in ("playing", "away")


@dataclass(frozen=True, eq=False)
class TableSummary:
    """A table in brief."""

    at: str  # the match's id and how many entries it has
    stage: str
    mood: str  # "called", "finished", "ready", "playing", "pencilled" or "quiet"; a class in the style sheets
    progress: int  # per cent
    due: str
    winner: str | None
    first: str | None  # of the others, when the winner is disqualified
    scores: tuple[PlayerTotal, ...]  # the leader first
    last_player: str
    last_seat: int
    last_dice: Dice
    last_box: str
    faces: int


def _summary(sheet: Sheet, occasion: Occasion, manner: str = "") -> TableSummary:
    """`manner` is why the sheet is not live: "paper", "quiet", "replaced" or "abandoned"."""
    match, waiting = sheet.match, sheet.match.waiting
    setup, totals = match.setup, match.totals
    last = next((move for _, move in reversed(match.history) if isinstance(move, Roll | Fill)), None)
    mood, stage = _mood_and_stage(sheet, occasion, manner, begun=last is not None)
    played = sum(card.progress for game in match.games for card in game.cards if card.name in match.players)
    statuses = {name: occasion.statuses.get(name) or match.status(name) for name in match.seating}
    scores = [PlayerTotal(name, seat, totals[name], statuses[name]) for seat, name in enumerate(match.seating)]
    scores.sort(
        key=lambda each: (
            each.is_out,
            each.status != "withdrawn" and each.is_out,
            -each.total,
            each.name != match.winner,
        )
    )
    last = None if manner == "paper" or not last or last.player not in match.seating else last
    return TableSummary(
        at=f"{sheet.id}:{sheet.seq}",
        stage=stage,
        mood=mood,
        progress=int(100 * played / (setup.games * len(match.players))) if waiting else 100,
        due=waiting.player if waiting and not manner else "",
        winner=occasion.winner(match.winner),
        first=scores[0].name if occasion.is_void(match.winner) and not scores[0].is_out else None,
        scores=tuple(scores),
        last_player=last.player if last else "",
        last_seat=match.seating.index(last.player) if last else 0,
        last_dice=last.dice if isinstance(last, Roll) else (),
        last_box=describe_played(setup.card, last) if isinstance(last, Fill) else "",
        faces=setup.card.FACES,
    )


def _mood_and_stage(sheet: Sheet, occasion: Occasion, manner: str, begun: bool) -> tuple[str, str]:
    waiting = sheet.match.waiting
    if manner in ("replaced", "abandoned"):
        return "ready", "Replaced" if manner == "replaced" else "Not finished"
    if manner == "quiet":
        return "quiet", "Out of date"
    if sheet.dispute:
        return "called", "Referee called"
    if waiting and manner == "paper":
        return "pencilled", "In play"
    if waiting and begun:
        return "playing", describe_place(waiting, sheet.opened.games, heading=True)
    if waiting:
        return "ready", "Not started"
    if sheet.revised or occasion.revised:
        return "finished", "Revised"
    return "finished", "Attested" if sheet.attested_by else "Finished"


def _chances(sheet: Sheet) -> dict[str, float]:
    """Of winning the game under way, if it has odds."""
    match, game = sheet.match, sheet.opened.game
    under_way = match.waiting and match.waiting.phase in ("play", "tie-break") and match.game.begun
    return odds_of(game).chances(match) if under_way and game in ODDS else {}


summary, chances = per_sheet(_summary), per_sheet(_chances)


def summary_at(desk: Desk, state: Tournament, table: Shown) -> TableSummary:
    event, key = state.event, table.table.id
    manners = {
        "replaced": key in event.replaced,
        "abandoned": event.closed and not table.sheet.match.finished,
        "paper": key in event.on_paper,
        "quiet": desk.is_quiet(state, key),
    }
    return summary(table.sheet, table.occasion, next((manner for manner, so in manners.items() if so), ""))


def playoffs(match: Match, number: int) -> list[tuple[str, str]]:
    """A game's roll-off and tie-breakers, and after the last game those of the match, with what each player threw."""
    game = match.games[number - 1]
    every = {"Roll-off": game.roll_off, "Tie-breaker": game.tie_break}
    every |= {"Match tie-breaker": match.tie_break} if number == len(match.games) else {}
    thrown: dict[tuple[str, int, str], list[str]] = {}
    for place, move in match.history if any(playoff.heats for playoff in list(every.values())[1:]) else ():
        if place.game == number and place.phase in TIE_BREAKS and isinstance(move, Roll):
            thrown.setdefault((TIE_BREAKS[place.phase], place.round, move.player), []).append(spell(move.dice))

    def entry(title: str, heat: int, card: Card) -> str:
        dice = thrown.get((title, heat, card.name)) if card.DICE == 1 else None
        return f"{card.name} {card.total}" + (f" (rolled {', '.join(dice)})" if dice else "")

    return [
        (
            f"{title} {count}" if len(playoff.heats) > 1 else title,
            "; ".join(entry(title, count, card) for card in cards),
        )
        for title, playoff in every.items()
        for count, heat in enumerate(playoff.heats, 1)
        if (cards := [card for card in heat.cards if card.turns_played])
    ]


@lru_cache(maxsize=4)
def report(state: Tournament, stage: int | None) -> Report:
    """Shared by the pages that show it."""
    return Report(state, stage)


@lru_cache(maxsize=4096)
def once(macro: Callable[..., str], *arguments: Hashable) -> str:
    """A macro's output, kept: one roll changes one table of the fifty on a page."""
    return macro(*arguments)


def briefly(name: str) -> str:
    """The name or its first word, whichever is short enough.

    >>> briefly("Bo Li"), briefly("Alexandra Whitmore-Jones"), briefly("Wolfeschlegelsteinhausen")
    ('Bo Li', 'Alexandra', '')
    """
    return next((each for each in (name, name.partition(" ")[0]) if len(each) <= BRIEF_NAME), "")


def stage_in_brief(plan: Plan, table: Table | None) -> str:
    """The name of the table's stage, or its number where a narrow column could not hold that."""
    name = plan.stages[table.stage].name if table else ""
    return str(table.stage + 1) if table and len(name) > BRIEF_NAME else name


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


def quiet_tables(desk: Desk, state: Tournament) -> str:
    """Those whose stations are out of reach, in words."""
    quiet = [str(table.number) for table in state.event.tables.values() if desk.is_quiet(state, table.id)]
    return f"{'tables' if quiet[1:] else 'table'} {listed(quiet)}" if quiet else ""


def by_name(players: Iterable[Player]) -> list[Player]:
    return sorted(players, key=lambda player: sort_key(player.name))


def seat_list(state: Tournament) -> list[tuple[Player, Table | None, int]]:
    """Everyone in the event by name, each with any table and seat that they have in the present stage."""
    seats = {key: (table, seat) for table in state.tables for seat, key in enumerate(table.seats, 1)}
    found = ((player, seats.get(player.id, (None, 0))) for player in by_name(state.event.players.values()))
    return [(player, table, seat) for player, (table, seat) in found]


def onward(state: Tournament, table: Table) -> list[tuple[Player, Table]]:
    """Where a table's players sit now, if that is somewhere else."""
    event = state.event
    seats = ((event.players[key], event.seat_of(key, event.stage)) for key in table.seats if key in event.players)
    return [(player, now) for player, now in seats if now and now.id != table.id]


def retyped_as(state: Tournament, table_id: str) -> Table | None:
    """The table that counts in place of one that was typed again."""
    event = state.event
    return next((table for table in event.tables.values() if table_id in event.versions(table.id)[1:]), None)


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
