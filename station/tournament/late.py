"""The ways to let somebody in after the draw."""

from collections.abc import Iterator
from dataclasses import dataclass

from station.games import GAMES, MAX_PLAYERS
from station.tournament import acts
from station.tournament.acts import Act, Player, Table, new_id
from station.tournament.draw import table_sizes
from station.tournament.event import Refused
from station.tournament.paper import free_seat
from station.tournament.paper_entry import form_of, typed_games
from station.tournament.seating import draw_stage, unqualified
from station.tournament.standings import has_scored
from station.tournament.state import Tournament


def waiting_list(state: Tournament) -> list[Player]:
    """Those who want a seat: the late entrants, and whoever is down to play but is in no draw so far."""
    event = state.event
    return [
        player
        for player in event.players.values()
        if player.status == "waiting" or (player.status == "playing" and event.seeds and not event.is_drawn(player.id))
    ]


def admit_waiting(state: Tournament) -> list[Act]:
    return [acts.Marked(player=player.id, status="playing") for player in waiting_list(state)]


def redraw_with_waiting(state: Tournament) -> list[Act]:
    admitted = admit_waiting(state)
    return admitted + draw_stage(state.after(*admitted), state.event.stage)


def add_table(state: Tournament) -> list[Act]:
    """A further table for the waiting list."""
    stage = state.event.stage
    players = waiting_list(state)[: state.event.plan.stages[stage].table_size]
    if stage < 0 or not players:
        raise Refused("nobody is waiting for a table")
    table = Table(id=new_id(), stage=stage, number=len(state.tables) + 1, seats=tuple(player.id for player in players))
    return [*(acts.Marked(player=player.id, status="playing") for player in players), acts.Added(table=table)]


@dataclass(frozen=True)
class Opening:
    """A way to let somebody in after the draw, and what it costs."""

    how: str  # "seat", "paper", "redraw" or "table"
    label: str
    cost: str
    table: str = ""
    replacing: str = ""
    game: int = 0  # on paper, the first that the player was in


def _on_paper(state: Tournament, table: Table) -> Iterator[Opening]:
    """For somebody who played in a game that has been typed in without them."""
    sheet, event = state.expected(table.id), state.event
    if table.id in event.holders or free_seat(sheet.match) is None or not form_of(event.plan.game):
        return
    for game in typed_games(sheet):
        if sheet.match.games[game - 1].finished:
            label = event.label(table) + (f", game {game}" if sheet.opened.games > 1 else "")
            yield Opening(
                "paper", f"They played on paper ({label})", "Add their scores to its sheet.", table.id, game=game
            )


def openings(state: Tournament, stations: int) -> list[Opening]:
    """The ways to seat a player who has none. Smaller tables share out the win bonus among fewer, so that is said."""
    event, stage = state.event, state.event.stage
    plan, largest = event.plan, event.plan.stages[stage].table_size
    ousted = {player.id for player in unqualified(state)}
    found: list[Opening] = []
    for table in state.tables:
        match = state.expected(table.id).match
        found += _on_paper(state, table)
        if not match.waiting or match.waiting.phase not in ("roll-off", "play"):
            continue
        missed = len(match.games) - 1
        cost = f"About {plan.minutes(stage, 1)} minutes more at that table."
        cost += f" {missed} finished {'game counts' if missed == 1 else 'games count'} 0." if missed else ""
        room = len(match.seating) < MAX_PLAYERS
        for player in map(event.player, table.seats):
            scored = has_scored(match, event.name_at(table.id, player))
            vacated = player.status != "playing" and not state.standings.used_place(player, stage)
            if vacated or (player.id in ousted and (room or not scored)):
                label = f"{player.name}'s seat ({event.label(table)})"
                found.append(Opening("seat", label, cost, table.id, player.id))
        if room and len(match.players) < largest:
            found.append(Opening("seat", f"A further seat ({event.label(table)})", cost, table.id))

    def minutes(sizes: list[int]) -> int:
        return sum(plan.minutes(stage, size) for size in sizes[:: max(1, stations)])

    waiting = waiting_list(state)
    if waiting and plan.is_open_to_all(stage):
        bonus = GAMES[plan.game].WIN_BONUS
        uneven = f" A smaller table wins the {bonus}-point bonus more easily." if bonus else ""
        before = [len(table.seats) for table in state.tables]
        if not any(map(state.started, state.tables)):
            sizes = table_sizes(len({*state.standings.field(stage), *waiting}), largest)
            on = f"{stations} stations" if stations > 1 else "one station"
            cost = f"About {minutes(sizes)} minutes on {on}, instead of {minutes(before)}."
            label = f"Draw again, into tables of {', '.join(map(str, sizes))}"
            found.append(Opening("redraw", label, cost + uneven if len(set(sizes)) > 1 else cost))
        size = min(len(waiting), largest)
        cost = f"About {plan.minutes(stage, size)} minutes once a station is free.{uneven}"
        found.append(Opening("table", f"A further table of {size}, from the waiting list", cost))
    return found
