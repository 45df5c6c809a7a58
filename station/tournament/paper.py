"""The referee's decisions about a table's paper sheet. Players are known by their names as shown."""

from collections.abc import Iterator, Mapping

from station.games import MAX_PLAYERS, Join, Match
from station.tournament import acts, disputes, seating, shown
from station.tournament.acts import Act, Table
from station.tournament.event import Refused
from station.tournament.paper_entry import PaperScores, Replay, transcribe, typed_games
from station.tournament.rulings import order
from station.tournament.standings import has_scored
from station.tournament.state import Tournament

Paper = Mapping[str, PaperScores]


def type_in(state: Tournament, table_id: str, paper: Paper, starter: str, by: str) -> list[Act]:
    """Carries the game under way on, as far as the paper goes."""
    table, sheet = _at_the_desk(state, table_id), shown.expected(state, table_id)
    sealed = {name: written for written, name in state.event.corrections(table.id).items()}
    entries = [shown.renamed_entry(entry, sealed) for entry in transcribe(sheet, paper, starter)]
    return [
        *seating.hand_over(state, table.id, None),
        *_statuses(state, table, paper, by),
        order(state, table.id, f"Game {len(sheet.match.games)} typed in from paper", entries, by),
    ]


def replay_of(state: Tournament, table_id: str, game: int, joining: str = "") -> Replay:
    """`joining` is the ID of a player who sat at the table, and is not on its sheet."""
    sheet = shown.expected(state, table_id)
    if game not in typed_games(sheet):
        raise Refused(f"game {game} of this table was not typed in; change its rolls with a ruling")
    if not joining:
        return Replay(sheet, game)
    player = state.event.player(joining)
    if state.event.seat_of(player.id, state.event.table(table_id).stage):
        raise Refused(f"{player.name} has a seat in this stage already")
    if (unused := free_seat(sheet.match)) is None:
        raise Refused("that table is full")
    return Replay(sheet, game, Join(player.name, unused))


def free_seat(match: Match) -> str | None:
    """Whose seat a newcomer would take: "" for a further one, and None at a full table."""
    if len(match.seating) < MAX_PLAYERS:
        return ""
    return next((name for name in match.seating if name in match.withdrawn and not has_scored(match, name)), None)


def retype(
    state: Tournament, table_id: str, game: int, paper: Paper, starter: str, by: str, reason: str, joining: str = ""
) -> list[Act]:
    """Gives the table a new journal, in which one game is as the paper now has it."""
    table, replay = _at_the_desk(state, table_id), replay_of(state, table_id, game, joining)
    if not reason.strip():
        raise Refused("give the reason for changing the sheet")
    if replay.sheet.dispute or disputes.protests(replay.sheet):
        raise Refused("rule on this table's call first")
    entries, revised = replay.entries(paper, starter), bool(replay.sheet.attested) or state.revised(table.id)
    retyped = acts.Retyped(table=table.id, successor=acts.new_id(), revised=revised)
    anew = state.after(retyped)
    returning = [name for name, scores in paper.items() if replay.has_left(name) and scores.any and not scores.left]
    summary, seated = f"Game {game} typed again", list[Act]()
    if newcomer := replay.newcomer:
        summary += f", with {newcomer.player}"
        replaced = next((key for key in table.seats if state.event.players[key].name == newcomer.replacing), None)
        seated.append(acts.Marked(player=joining, status="playing"))
        seated.append(acts.Seated(table=retyped.successor, player=joining, replacing=replaced))
        table = anew.after(*seated).event.table(retyped.successor)
    return [
        retyped,
        *seating.hand_over(anew, retyped.successor, None),
        *seated,
        *(_statuses(anew.after(*seated), table, paper, by, *returning) if replay.is_latest else ()),
        order(anew, retyped.successor, summary, entries, by, reason),
    ]


def _at_the_desk(state: Tournament, table_id: str) -> Table:
    if table_id in state.event.holders:
        raise Refused("a station is playing this table; move it to paper first")
    return state.event.table(table_id)


def _statuses(state: Tournament, table: Table, paper: Paper, by: str, *returning: str) -> Iterator[Act]:
    """Leaving the paper is withdrawing from the event, unless the event has gone on since."""
    for player in map(state.event.player, table.seats):
        scores = paper.get(player.name, PaperScores())
        if player.status == "no-show" and scores.left and scores.any:
            raise Refused(f"{player.name} is marked as a no-show but has scores here; change their status first")
        if table.stage == state.event.stage:
            if scores.left and player.status == "playing":
                yield acts.Marked(player=player.id, status="withdrawn", by=by)
            elif player.name in returning and player.status in ("withdrawn", "no-show"):
                yield acts.Marked(player=player.id, status="playing", by=by)
