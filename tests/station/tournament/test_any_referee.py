"""Whatever a referee does, in whatever order, the event can be finished and its logs tell the same story."""

import random
from contextlib import suppress

import pytest
from support.event import draw_next, drawn, play

from station.tournament import acts, disputes, late, registration, rulings, seating
from station.tournament.roster import Entrant
from station.tournament.state import Tournament


def any_step(state, chance):
    table, player = chance.choice(list(state.event.tables.values())), chance.choice(list(state.event.players))
    match chance.randrange(9):
        case 0:
            status = chance.choice(["playing", "playing", "no-show", "withdrawn", "disqualified"])
            return state.after(*seating.mark(state, player, status, "Because"))
        case 1:
            return state.after(*registration.enter(state, [Entrant(f"Late {len(state.log)}")]))
        case 2 if openings := late.openings(state, 2):
            opening = chance.choice(openings)
            if opening.how == "seat":
                return state.after(*seating.seat(state, player, opening.table, opening.replacing or None))
            return state.after(*(late.add_table if opening.how == "table" else late.redraw_with_waiting)(state))
        case 3 if throws := disputes.throws(state.sheet(table.id)):
            decision = chance.choice(["uphold", "change", "reroll", "strike", "insert"])
            dice = tuple(chance.randint(1, 6) for _ in range(state.sheet(table.id).match.setup.card.DICE))
            order = rulings.rule(state, table.id, rulings.Ruling(decision, chance.choice(throws).seq, dice))
            rulings.preview(state, order)
            return state.after(order)
        case 4:
            return draw_next(state)
    return play(state, table, chance.choice([3, 20, 500]), seed=len(state.log))


@pytest.mark.parametrize("seed", range(6))
def test_any_run_of_decisions_ends_in_a_champion_that_the_logs_confirm(seed, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr(acts.secrets, "token_hex", lambda size: chance.randbytes(size).hex())
    monkeypatch.setattr(acts.secrets, "randbelow", chance.randrange)
    state = drawn(5, table_size=3, final=3, game="yardzee" if seed % 3 == 0 else "twelvz-up")
    for _ in range(30):
        with suppress(ValueError):
            state = any_step(state, chance)
    while not (state.all_done and state.event.stage == 1):
        for table in state.event.tables.values():
            state = state if state.done(table.id) else play(state, table)
        state = state if state.event.stage else draw_next(state)
    ranks = [line.rank for line in state.standings.overall if line.rank]
    assert state.standings.champion and ranks == list(range(1, len(ranks) + 1))
    again = Tournament.fold(state.log, {table: sheet.links for table, sheet in state.sheets.items()})
    assert again.standings.overall == state.standings.overall
