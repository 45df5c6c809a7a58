import pytest
from support.event import by_number, draw_next, drawn, key, plan, play, play_stage

from station.tournament import acts, late, registration, seating
from station.tournament.draw import draw, meetings, table_sizes
from station.tournament.event import Refused
from station.tournament.plan import Stage
from station.tournament.roster import Entrant


def mark(state, name, status, reason=""):
    return state.after(*seating.mark(state, key(state, name), status, reason))


def with_late_entrant(state):
    return state.after(*registration.enter(state, [Entrant("Late 12", "L")]))


def ranks(state):
    return [(line.rank, line.player.name) for line in state.standings.overall]


def test_tables_differ_by_one_seat_at_most():
    assert [table_sizes(players, 8) for players in (1, 8, 9, 24, 25)] == [[1], [8], [5, 4], [8, 8, 8], [7, 6, 6, 6]]


def test_a_seed_gives_the_same_draw_in_every_release():
    assert (
        draw("abcdef", 3, meetings([]), "1")
        == draw("fedcba", 3, meetings([]), "1")
        == [["d", "b", "e"], ["c", "a", "f"]]
    )
    assert draw("abcdef", 3, meetings([]), "2") != draw("abcdef", 3, meetings([]), "1")


@pytest.mark.parametrize(("players", "size", "fewest"), [(16, 4, 0), (64, 8, 0), (24, 8, 21)])
def test_a_later_draw_has_the_fewest_repeat_table_mates_possible(players, size, fewest):
    names = [str(number) for number in range(players)]
    met = meetings(draw(names, size, meetings([]), "first"))
    second = draw(names, size, met, "second")
    assert sorted(name for table in second for name in table) == sorted(names)
    assert len(meetings(second) & met) == fewest


@pytest.mark.parametrize("game", ["twelvz-up", "yardzee"])
def test_the_best_go_through_and_the_final_makes_the_champion(game):
    heats = play_stage(drawn(6, game=game, table_size=3, final=2))
    totals = {name: total for table in heats.tables for name, total in heats.sheets[table.id].match.totals.items()}
    final = draw_next(heats)
    assert set(final.sheets[final.tables[0].id].match.seating) == set(sorted(totals, key=totals.get)[-2:])
    assert final.standings.champion is None
    over = play_stage(final)
    assert over.standings.champion.name == over.sheets[over.tables[0].id].match.winner
    assert [rank for rank, _ in ranks(over)] == [1, 2, 3, 4, 5, 6]


def test_a_stage_waits_for_the_one_before_and_is_not_drawn_again_unasked():
    state = play_stage(drawn(4), moves=6)
    with pytest.raises(Refused, match="Heats has yet to be finished"):
        draw_next(state)
    with pytest.raises(Refused, match="would discard rolls"):
        seating.draw_stage(state, 0)
    with pytest.raises(Refused, match="format is fixed"):
        state.after(acts.Replanned(plan=plan()))
    again = state.after(*seating.draw_stage(state, 0, discard=True))
    assert not again.started(again.tables[0]) and state.tables[0].id in again.sheets


def test_points_carry_over_if_the_format_says_so():
    state = play_stage(drawn(2, stages=(Stage(name="First"), Stage(name="Second", carry=True))), dice=by_number)
    state = play_stage(draw_next(state), dice=by_number)
    assert [line.total for line in state.standings.overall] == [2 * (32 + 12), 2 * 16]


def test_players_level_across_tables_are_parted_by_the_published_rules():
    state = drawn(4, table_size=2)
    first = {state.event.players[table.seats[0]].name for table in state.tables}
    lines = play_stage(state, dice=lambda due: (5 if due.player in first else 2,)).standings.overall
    assert [(line.total, line.decided_by) for line in lines] == [(92, ""), (92, "lot"), (32, ""), (32, "lot")]


def test_ranking_by_place_puts_every_table_winner_first():
    state = drawn(4, table_size=2, rank_by="place")
    rolls = dict(
        zip((state.event.players[seat].name for t in state.tables for seat in t.seats), (9, 8, 2, 1), strict=True)
    )
    lines = play_stage(state, dice=lambda due: (rolls[due.player],)).standings.overall
    assert [rolls[line.player.name] for line in lines] == [9, 2, 8, 1]


def test_no_show_withdrawn_and_disqualified_differ_and_none_is_a_zero_in_an_average():
    state = play_stage(mark(drawn(4), "Player 1", "no-show"), moves=3 + 3 * 2 * 7, dice=by_number)
    with pytest.raises(Refused, match="mark them as withdrawn"):
        mark(state, "Player 4", "no-show")
    with pytest.raises(Refused, match="reason"):
        mark(state, "Player 3", "disqualified")
    state = play_stage(
        mark(mark(state, "Player 4", "withdrawn"), "Player 3", "disqualified", "Cheating"), dice=by_number
    )
    lines = {line.player.name: line for line in state.standings.overall}
    assert {name: (line.rank, line.average, line.through) for name, line in lines.items()} == {
        "Player 2": (1, 32, True),
        "Player 4": (2, None, False),
        "Player 3": (None, None, False),
        "Player 1": (None, None, False),
    }
    assert lines["Player 4"].total == 7 * 8


def test_a_reinstated_player_catches_up():
    state = play_stage(
        mark(play_stage(drawn(3), moves=9, dice=by_number), "Player 3", "withdrawn"), moves=8, dice=by_number
    )
    state = play_stage(mark(state, "Player 3", "playing"), dice=by_number)
    assert (state.standings.overall[0].player.name, state.standings.overall[0].games) == ("Player 3", (48,))


def test_the_next_in_line_takes_the_seat_of_a_finalist_who_withdraws():
    state = mark(draw_next(play_stage(drawn(5, final=2), dice=by_number)), "Player 5", "withdrawn")
    assert set(state.sheets[state.tables[0].id].match.seating) == {"Player 4", "Player 3"}
    assert ranks(play_stage(state, dice=by_number))[:3] == [(1, "Player 4"), (2, "Player 3"), (3, "Player 5")]


def test_a_25th_player_is_offered_a_new_draw_or_a_further_table_with_the_cost():
    state = with_late_entrant(drawn(24))
    redraw, further = late.openings(state, stations=3)
    assert (redraw.label, further.how) == ("Draw again, into tables of 7, 6, 6, 6", "table")
    assert "33 minutes on 3 stations, instead of 20" in redraw.cost and "bonus more easily" in redraw.cost
    assert [len(table.seats) for table in state.after(*late.redraw_with_waiting(state)).tables] == [7, 6, 6, 6]
    assert state.after(*late.add_table(state)).tables[3].seats == ("L",)


def test_a_late_entrant_takes_a_no_shows_seat_at_a_full_table_and_catches_up():
    state = with_late_entrant(play_stage(mark(drawn(8), "Player 8", "no-show"), moves=30, dice=by_number))
    seat, further = late.openings(state, stations=1)
    assert (seat.replacing, further.how) == (key(state, "Player 8"), "table")
    state = state.after(*seating.seat(state, "L", seat.table, seat.replacing))
    best = play(state, state.tables[0], dice=by_number).standings.overall[0]
    assert (best.player.name, best.games) == ("Late 12", (480,))


def test_a_seat_that_has_rolls_cannot_be_taken_over_at_a_full_table():
    state = with_late_entrant(play_stage(drawn(8), moves=30, dice=by_number))
    with pytest.raises(Refused, match="Player 8 has rolls on its sheet"):
        seating.seat(state, "L", state.tables[0].id, key(state, "Player 8"))
