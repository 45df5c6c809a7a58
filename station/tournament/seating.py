"""The referee's decisions about who plays where. Each returns the acts to record, or raises Refused."""

import secrets

from station.games import MAX_PLAYERS
from station.journal.entries import Attended, Entry, Joined
from station.journal.statuses import status_note
from station.tournament import acts
from station.tournament.acts import Act, Player, PlayerStatus, Table, new_id
from station.tournament.draw import draw, meetings
from station.tournament.event import Refused
from station.tournament.paper_entry import needed_form
from station.tournament.rulings import order
from station.tournament.standings import has_scored
from station.tournament.state import Tournament


def draw_stage(state: Tournament, stage: int, seed: str = "", *, discard: bool = False) -> list[Act]:
    """Draws the next stage, or the present one again. Rolls already made are given up only with `discard`."""
    event = state.event
    if stage not in (event.stage, event.stage + 1) or not 0 <= stage < len(event.plan.stages):
        raise Refused("only the next stage can be drawn, or the present one drawn again")
    if stage == event.stage and not discard and any(map(state.started, state.tables)):
        raise Refused("play has started, so a new draw would discard rolls; confirm that, or seat players singly")
    for table in event.tables.values():
        if table.stage < stage and not state.done(table.id):
            raise Refused(f"{event.label(table)} has yet to be finished and attested")
    field = [player.id for player in state.standings.field(stage) if player.status == "playing"]
    if not field:
        raise Refused("there is nobody to draw")
    seed = seed.strip() or f"{secrets.randbelow(10**8):08}"
    met = meetings(table.seats for table in event.tables.values() if table.stage < stage)
    drawn = enumerate(draw(field, event.plan.stages[stage].table_size, met, seed), 1)
    tables = tuple(Table(id=new_id(), stage=stage, number=number, seats=tuple(seats)) for number, seats in drawn)
    return [acts.Drawn(stage=stage, seed=seed, tables=tables)]


def mark(state: Tournament, player_id: str, status: PlayerStatus, reason: str = "", by: str = "") -> list[Act]:
    """Changes a player's status. At a table that has not started, the next in line takes a vacated seat.

    Somebody who has never had a seat, and whom the next draw would leave out, waits for one instead of playing.
    """
    event, player = state.event, state.event.player(player_id)
    table = event.seat_of(player.id, event.stage)
    if status == "disqualified" and not reason.strip():
        raise Refused("give the reason for a disqualification")
    if status == "waiting" and table:
        raise Refused(f"{player.name} has a seat")
    if status == "playing" and not (event.is_drawn(player.id) or event.plan.is_open_to_all(event.stage + 1)):
        status = "waiting"
    done: list[Act] = [acts.Marked(player=player.id, status=status, reason=reason, by=by)]
    if table is None:
        return done
    name, match, staying = event.name_at(table.id, player), state.expected(table.id).match, status == "playing"
    if status == "no-show" and has_scored(state.sheets[table.id].match, name):
        raise Refused(f"{player.name} has already played here, so mark them as withdrawn")
    if match.finished:
        return done
    if not staying and not state.started(table) and table.stage and (due := unseated(state.after(*done))):
        return done + seat(state, due[0].id, table.id, player.id, by)
    entries: list[Entry] = []
    if name in match.seating and not staying:
        entries.append(status_note(name, status))
    if name in match.seating and staying == (name in match.withdrawn):
        entries.append(Attended(player=name, status="playing" if staying else "withdrawn"))
    if entries:
        done.append(
            order(state, table.id, f"{player.name}: {'reinstated' if staying else status}", entries, by, reason)
        )
    return done


def unseated(state: Tournament) -> list[Player]:
    """Qualifiers for the present stage who have no seat in it."""
    event = state.event
    if event.plan.is_open_to_all(event.stage):
        return []
    seated = {seat for table in state.tables for seat in table.seats}
    return [player for player in state.standings.field(event.stage) if player.id not in seated]


def unqualified(state: Tournament) -> list[Player]:
    """Players seated in the present stage whom the stage before no longer sends through."""
    event = state.event
    if event.stage < 1:
        return []
    out = {line.player.id for line in state.standings.stages[-2] if not line.through}
    seated = (event.players[seat] for table in state.tables for seat in table.seats)
    return [player for player in seated if player.id in out and player.status == "playing"]


def seat(state: Tournament, player_id: str, table_id: str, replacing: str | None = None, by: str = "") -> list[Act]:
    """Seats a player at a table after the draw, in a further seat or in somebody's place."""
    event, player, table = state.event, state.event.player(player_id), state.event.table(table_id)
    if event.seat_of(player.id, table.stage):
        raise Refused(f"{player.name} has a seat in this stage already")
    match, name = state.expected(table.id).match, event.name_at(table.id, player)
    entries: list[Entry] = []
    if replacing:
        if replacing not in table.seats:
            raise Refused("the player to be replaced is not at that table")
        leaver = event.name_at(table.id, event.players[replacing])
        # The newcomer comes first if there is room, since a table whose last player leaves is over.
        leave = [] if leaver in match.withdrawn else [Attended(player=leaver, status="withdrawn")]
        if has_scored(match, leaver) and len(match.seating) == MAX_PLAYERS:
            raise Refused(f"the table is full and {leaver} has rolls on its sheet; seat the newcomer elsewhere")
        if has_scored(match, leaver) or len(match.players) == 1:
            entries = [Joined(player=name), *leave]
        else:
            entries = [*leave, Joined(player=name, replacing=leaver)]
    return [
        acts.Marked(player=player.id, status="playing"),
        acts.Seated(table=table.id, player=player.id, replacing=replacing),
        order(state, table.id, f"{player.name} takes a seat", entries or [Joined(player=name)], by),
    ]


def hand_over(state: Tournament, table_id: str, station: str | None) -> list[Act]:
    """Moves a table to a station or, with none, starts it on paper. Whoever held it can write no more."""
    event, table = state.event, state.event.table(table_id).id
    if not station:
        needed_form(event.plan.game)  # or the table's results could never come back
        return [acts.HandedOver(table=table, station=None, paper=True), acts.Begun(table=table)]
    if busy := event.held_by(station):
        raise Refused(f"that station is playing {event.label(event.tables[busy])}")
    return [acts.HandedOver(table=table, station=station)]


def take_off_paper(state: Tournament, table_id: str) -> list[Act]:
    """The table waits for a station again and, if nothing has been typed, counts as not started."""
    if state.event.table(table_id).id not in state.event.on_paper:
        raise Refused("that table is not on paper")
    return [acts.HandedOver(table=table_id, station=None)]


def unplaced(state: Tournament) -> list[Table]:
    """The tables that are waiting for a free station."""
    event = state.event
    idle = (table for table in state.tables if table.id not in event.holders and table.id not in event.on_paper)
    return [] if event.closed else [table for table in idle if not state.sheets[table.id].match.finished]
