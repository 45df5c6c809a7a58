"""Paper tables: starting them, leaving them, and typing a sheet again."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.event import by_number, draw_next, drawn, key, play, play_stage

from station.games import BOXES
from station.games.yatzy import YatzyCard
from station.tournament import archive, dice, disputes, late, paper, registration, rulings, seating
from station.tournament.event import Refused
from station.tournament.paper_entry import NUMBERS, PaperScores, needed_form, read_numbers
from station.tournament.roster import Entrant
from station.tournament.shown import shown
from station.tournament.state import Tournament

FOUR_ROUNDS = (4, 11, 6, 7, 9, 2, 8, 8)  # 91 points
CARD = dict.fromkeys(BOXES, 0) | {"chance": 21, "full_house": 25}


def table_of(state):
    return state.tables[0].id


def match_of(state):
    return shown(state, table_of(state)).sheet.match


def rolls(value, count=16, **more):
    return PaperScores((value,) * count, **more)


def typed(state, **scores):
    return state.after(*paper.type_in(state, table_of(state), scores, match_of(state).seating[0], "Chief"))


def as_typed(state, game=1):
    """What the form holds when it opens."""
    replay, scores = paper.replay_of(state, table_of(state), game), {}
    for name in replay.base.match.game.order:
        fields = replay.as_typed(name)
        numbers = read_numbers(fields.pop(NUMBERS), name)
        scores[name] = PaperScores(numbers, {k: int(v) for k, v in fields.items() if v}, left=replay.has_left(name))
    return scores


def retyped(state, game=1, **changed):
    starter = paper.replay_of(state, table_of(state), game).starter
    scores = as_typed(state, game) | changed
    return state.after(*paper.retype(state, table_of(state), game, scores, starter, "Chief", "A slip"))


def mark(state, name, status):
    return state.after(*seating.mark(state, key(state, name), status))


def results(state):
    return {line.player.name: (line.rank, line.total, line.player.status) for line in state.standings.overall}


@pytest.mark.parametrize("marked_first", [True, False])
@pytest.mark.parametrize(
    ("game", "leaver", "whole", "points"),
    [
        ("twelvz-up", {"numbers": FOUR_ROUNDS}, [rolls(2), rolls(1)], (32 + 12, 16, 91)),
        (
            "yardzee",
            {"fields": {"sixes": 24, "yardzee": 50}},
            [PaperScores(fields=CARD | {"ones": n}) for n in (2, 1)],
            (48, 47, 74),
        ),
    ],
)
def test_a_player_who_leaves_a_paper_table_keeps_their_points(game, leaver, whole, points, marked_first):
    state = drawn(["Ann", "Bo", "Cy"], game=game)
    state = mark(state, "Cy", "withdrawn") if marked_first else state
    state = typed(state, Ann=whole[0], Bo=whole[1], Cy=PaperScores(**leaver, total=points[2], left=not marked_first))
    statuses = ("playing", "playing", "withdrawn")
    assert results(state) == dict(zip(("Ann", "Bo", "Cy"), zip((1, 2, 3), points, statuses, strict=True), strict=True))
    assert match_of(state).winner == "Ann"


def test_whoever_left_in_the_second_game_of_a_match_has_won_the_first():
    state = typed(mark(drawn(["Ann", "Bo"], games=3), "Bo", "withdrawn"), Ann=rolls(1), Bo=rolls(2))
    state = typed(typed(state, Ann=rolls(1), Bo=rolls(2, 4)), Ann=rolls(1))
    assert results(state) == {"Ann": (1, 48 + 24, "playing"), "Bo": (2, 32 + 12 + 8, "withdrawn")}


def test_a_table_that_everyone_left_before_it_was_typed_can_still_be_typed():
    state = mark(mark(drawn(["Ann", "Bo"]), "Ann", "withdrawn"), "Bo", "withdrawn")
    state = retyped(state, Ann=rolls(3, 4, left=True), Bo=rolls(2, 2, left=True))
    assert results(state) == {"Ann": (1, 12, "withdrawn"), "Bo": (2, 4, "withdrawn")}


def test_a_no_show_cannot_have_scores():
    with pytest.raises(Refused, match="Bo is marked as a no-show"):
        typed(mark(drawn(["Ann", "Bo"]), "Bo", "no-show"), Ann=rolls(1), Bo=rolls(2, 4, left=True))


def test_a_table_that_has_started_on_paper_keeps_its_seats():
    state = draw_next(play_stage(drawn(4, final=2), dice=by_number))
    begun = state.after(*seating.hand_over(state, table_of(state), None))
    left = mark(begun, "Player 4", "withdrawn")
    assert (left.tables, seating.unseated(left), late.openings(left, 1)[0].replacing) == (state.tables, [], "")
    assert results(typed(left, **{"Player 3": rolls(1), "Player 4": PaperScores(FOUR_ROUNDS)}))["Player 4"][:2] == (
        2,
        91,
    )
    assert [player.name for player in seating.unseated(mark(begun, "Player 4", "no-show"))] == ["Player 2"]
    not_begun = begun.after(*seating.take_off_paper(begun, table_of(begun)))
    assert "Player 2" in match_of(mark(not_begun, "Player 4", "withdrawn")).players


def test_a_late_entrant_is_not_offered_a_new_draw_of_paper_tables():
    state = drawn(4)
    state = state.after(*seating.hand_over(state, table_of(state), None))
    state = state.after(*registration.enter(state, [Entrant("Late")]))
    assert [opening.how for opening in late.openings(state, 1)] == ["seat", "table"]
    with pytest.raises(Refused, match="play has started"):
        late.redraw_with_waiting(state)


def test_a_blank_box_is_named_with_its_player():
    short = {box: points for box, points in CARD.items() if box != "fours"}
    state, full = drawn(["Ann", "Bo"], game="yardzee"), PaperScores(fields=CARD | {"ones": 1})
    first, last = match_of(state).seating
    with pytest.raises(Refused, match=f"^{first} has nothing in Fours, but others"):
        typed(state, **{first: PaperScores(fields=short), last: full})
    with pytest.raises(Refused, match=f"gives {last} 50, but it adds up to 46 .*nothing in Fours"):
        typed(state, **{first: full, last: PaperScores(fields=short, total=50)})


def test_two_swapped_rows_are_put_right_at_once_and_the_earlier_version_stays():
    wrong = typed(drawn(["Ann", "Bo"]), Ann=rolls(1), Bo=rolls(2))
    wrong = wrong.after(rulings.attest(wrong, table_of(wrong), "Ann"))
    right = retyped(wrong, Ann=rolls(2), Bo=rolls(1))
    assert match_of(right).totals == {"Ann": 44, "Bo": 16}
    assert right.sheets[table_of(wrong)].links == wrong.sheets[table_of(wrong)].links
    assert right.revised(table_of(right)) and not right.done(table_of(right))
    again = Tournament.fold(right.log, {table: sheet.links for table, sheet in right.sheets.items()})
    assert (again.standings.overall, archive.as_json(right)["version"]) == (right.standings.overall, 3)
    assert '"Game 1 typed again","Chief","A slip"' in archive.rulings_csv(right).decode()


def test_a_yardzee_box_is_changed_without_dice():
    state = typed(drawn(["Ann"], game="yardzee"), Ann=PaperScores(fields=CARD))
    assert match_of(retyped(state, Ann=PaperScores(fields=CARD | {"chance": 23}))).totals == {"Ann": 48}


def test_a_leaver_who_was_ticked_by_mistake_plays_again():
    state = typed(drawn(["Ann", "Bo"]), Ann=rolls(1), Bo=rolls(2, 8, left=True))
    assert results(retyped(state))["Bo"] == (2, 16, "withdrawn")
    assert results(retyped(state, Bo=rolls(2)))["Bo"] == (1, 44, "playing")


def test_typing_again_keeps_what_a_station_saw_as_it_was_corrected():
    state = play_stage(drawn(2), moves=6, dice=by_number)
    state = state.after(rulings.rule(state, table_of(state), rulings.Ruling("change", 2, (12,))))  # of the roll-off
    state = state.after(rulings.rule(state, table_of(state), rulings.Ruling("change", 4, (9,))))
    state = typed(state, **{"Player 1": rolls(1, 14), "Player 2": rolls(2, 14)})
    after = retyped(state, **{"Player 1": rolls(5, 14)})
    assert match_of(after).totals == {"Player 1": 2 + 70 + 12, "Player 2": 11 + 28}
    assert match_of(after).game.order == match_of(state).game.order
    seen = [
        [tally for tally in dice.tallies_by_die(each.sheet(table_of(each))) if not tally.by_hand]
        for each in (state, after)
    ]
    assert seen[0] == seen[1] != []


def test_an_earlier_game_of_a_match_is_typed_again_under_the_later_ones():
    state = typed(drawn(2, games=3), **{"Player 1": rolls(1), "Player 2": rolls(2)})
    state = play(state, state.tables[0], dice=by_number)
    assert match_of(retyped(state, **{"Player 1": rolls(3)})).totals == {"Player 1": 48 + 12 + 32, "Player 2": 96 + 24}
    with pytest.raises(Refused, match="game 1 must be typed to its end"):
        retyped(state, **{"Player 1": rolls(2)})
    with pytest.raises(Refused, match="game 2 of this table was not typed in"):
        retyped(state, 2)


def test_a_table_with_a_call_is_not_typed_again():
    state = typed(drawn(["Ann"]), Ann=rolls(1, 4))
    sheet = state.sheet(table_of(state))
    with pytest.raises(Refused, match="rule on this table's call first"):
        retyped(state.with_sheet(sheet.after(disputes.call(sheet))))


@settings(max_examples=6)
@given(st.sampled_from(["twelvz-up", "yardzee"]), st.integers(0, 12), st.integers(0, 99), st.booleans())
def test_a_sheet_that_is_typed_again_unchanged_scores_the_same(game, seen, seed, late_entrant):
    """A table is played by chance. Its first moves stay a station's, and the rest are typed."""
    state = drawn(2, game=game)
    if late_entrant:
        state = state.after(*registration.enter(state, [Entrant("Late", "L")]))
        state = state.after(*seating.seat(state, "L", table_of(state)))
    begun, whole = (play(state, state.tables[0], moves, seed=seed) for moves in (seen, 10_000))
    sheet, form = whole.sheet(table_of(whole)), needed_form(game)
    scores = {}
    for name in sheet.match.seating:
        rest = [each for each in sheet.moves[seen:] if each.item.player == name and each.place.phase != "roll-off"]
        fields = form.as_typed(rest)
        scores[name] = PaperScores(read_numbers(fields.pop(NUMBERS), name), {k: int(v) for k, v in fields.items() if v})
    once = typed(begun, **scores)
    assert match_of(retyped(retyped(once))).totals == match_of(once).totals == sheet.match.totals


def test_striking_a_typed_roll_moves_only_that_players_rolls():
    state = typed(drawn(["Ann", "Bo"]), Ann=PaperScores((9, 1, 2, 3)), Bo=PaperScores((4, 5, 6, 5)))
    first = next(move.item.seq for move in state.sheet(table_of(state)).moves if move.item.player == "Ann")
    state = state.after(rulings.rule(state, table_of(state), rulings.Ruling("strike", first)))
    items = state.sheet(table_of(state)).timeline.items
    thrown = {name: [item.move.dice[0] for item in items[1:] if item.player == name] for name in ("Ann", "Bo")}
    assert thrown == {"Ann": [1, 2, 3], "Bo": [4, 5, 6, 5]}


def test_yatzy_is_typed_in_box_by_box():
    card = dict.fromkeys(YatzyCard.CHOICES, 0) | {"sixes": 24, "fives": 25, "fours": 16, "two_pairs": 18, "yatzy": 50}
    state = drawn(["Ann", "Bo"], game="yatzy")
    with pytest.raises(Refused, match="One Pair cannot score 7"):
        typed(state, Ann=PaperScores(fields=card | {"one_pair": 7, "chance": 5}))
    state = typed(state, Ann=PaperScores(fields=card | {"chance": 5}), Bo=PaperScores(fields=card | {"chance": 30}))
    assert match_of(state).totals == {"Ann": 188, "Bo": 213}
