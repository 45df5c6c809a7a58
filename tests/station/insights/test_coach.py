import json
import random
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod

import numpy as np
import pytest
from support.games import after, sheet_of

from station.games import BOXES, YardzeeCard
from station.insights.coach import advise, review, table
from station.insights.coach.hands import keeps
from station.insights.coach.position import ALL_UPPER, FULL, open_needs
from station.journal import Filled, Rolled

BLANK = YardzeeCard("Red")


def filled_at_random(rng, rules, turns):
    card = YardzeeCard("Red", rules)
    for _ in range(turns):
        face = rng.randint(1, 6)
        card = card.roll(tuple(face if rng.random() < 0.7 else rng.randint(1, 6) for _ in range(5)))
        card = card.fill(max(card.choices, key=lambda box: card.choices[box] + 40 * rng.random()))
    return card


def searched(card):
    """The expected total by trying everything on the real card for one turn, with the coach's word for the rest."""

    @cache
    def hand(dice, rolls_left):
        if rolls_left:
            return max(hand(dice, 0), *(kept(some, rolls_left - 1) for some in keeps(dice)))
        rolled = card.roll(dice)
        return max(advise(rolled.fill(box)).expected_total for box in rolled.choices)

    @cache
    def kept(some, rolls_left):
        thrown = 5 - len(some)
        return (
            sum(
                hand(tuple(sorted(some + new)), rolls_left)
                * factorial(thrown)
                / prod(factorial(new.count(n)) for n in {*new})
                for new in combinations_with_replacement(range(1, 7), thrown)
            )
            / 6**thrown
        )

    return kept((), 2)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [("none", 253.9702), ("hundred-once", 252.9569), ("free-jokers", 254.5896), ("forced-jokers", 254.5877)],
)
def test_the_expected_score_of_a_blank_card(command, tmp_path, rule, expected):
    (record := tmp_path / "blank.txt").write_text(f"game: yardzee\nrules: {rule}\nplayers: Red, Blue\n")
    said = json.loads(command("coach", record, "--json").out)
    assert (said["player"], said["expected_total"], said["advice"]) == ("Red", expected, "Roll all five")


@pytest.mark.parametrize("rules", table.RULE_SETS, ids=sorted)
def test_the_coach_agrees_with_a_search_of_the_real_card(rules):
    rng = random.Random(len(str(sorted(rules))))
    for turns in (12, 11, 9):
        card = filled_at_random(rng, rules, turns)
        assert advise(card).expected_total == pytest.approx(searched(card), abs=2e-5)


def test_the_shipped_table_is_what_the_solver_gives():
    last_two_turns = [filled for filled in table.BACKWARDS if (FULL - filled).bit_count() <= 2]
    for rules in table.RULE_SETS[::5]:
        solved = table.solve(rules, last_two_turns)
        for filled in last_two_turns:
            needs = open_needs(filled & ALL_UPPER)
            assert np.abs(table.look_up(rules, filled) - solved[filled])[:, needs].max() < table.STEP


def test_a_saved_table_reads_back(tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    tables = {rules: np.zeros((FULL + 1, 2, 64)) for rules in table.RULE_SETS[:2]}
    for values in tables.values():
        values[4096] = rng.uniform(0, 400, (2, 64))
    table.save(tables, tmp_path / "table.zip")
    monkeypatch.setattr(table, "SHIPPED", tmp_path / "table.zip")
    for name in ("_archive", "_steps"):
        monkeypatch.setattr(table, name, getattr(table, name).__wrapped__)
    for rules, values in tables.items():
        assert np.abs(table.look_up(rules, 4096) - values[4096])[:, open_needs(0)].max() < table.STEP


def test_with_only_chance_left_it_keeps_fives_and_then_fours():
    card = BLANK
    for box in BOXES[:-1]:
        card = card.roll((1, 1, 2, 2, 4)).fill(box)
    assert advise(card).expected_total == pytest.approx(card.total + 5 * 14 / 3)
    for advice in ("Keep 5 6", "Keep 4 5 6", "Score 19 in Chance"):
        card = card.roll((6, 4, 5, 3, 1))
        assert advise(card).text == advice
    assert advise(card.fill("chance")).action == "done"


def test_it_stops_early_on_a_good_hand_and_plays_a_tie_breaker_for_one_box():
    assert advise(BLANK.roll((2, 3, 4, 5, 6))).box == "large_straight"
    hand = BLANK.roll((1, 1, 1, 5, 6)).roll((1, 1, 1, 5, 6)).roll((1, 1, 1, 5, 6))
    assert (advise(hand).box, advise(hand, tie_break=True).expected_total) == ("ones", 14)


def test_following_the_coach_costs_nothing_so_all_the_rest_is_luck():
    rng, card = random.Random(1), BLANK
    while (advice := advise(card)).action != "done":
        thrown = tuple(rng.randint(1, 6) for _ in range(5 - len(advice.keep)))
        card = card.fill(advice.box) if advice.box else card.roll(advice.keep + thrown)
    found = review(card)
    assert (found.cost, found.total) == (0, card.total)
    assert found.luck == pytest.approx(card.total - 253.9702, abs=1e-4)


def test_a_poor_choice_costs_the_fall_in_the_expected_total():
    rolled = BLANK.roll((6,) * 5)
    (choice,) = review(rolled.fill("chance")).choices
    assert (choice.made, choice.best) == ("Score 30 in Chance", "Score 50 in YARDzee")
    fall = advise(rolled).expected_total - advise(rolled.fill("chance")).expected_total
    assert choice.cost == pytest.approx(fall, abs=1e-4)


def test_the_sheet_tells_the_review_what_was_kept():
    lucky = Rolled(dice=(6, 6, 6, 6, 1), kept=(4,), source="camera")
    sheet = after(sheet_of((6, 6, 6, 1, 2), game="yardzee"), lucky, Filled(box="sixes"))
    card = sheet.match.game.cards[0]
    assert (review(card).choices[0].made, review(card, sheet).choices[0].made) == ("Keep 6 6 6", "Keep 1")
    assert review(card, sheet).luck > review(card).luck


def test_coach_advises_on_a_turn_under_way_and_reviews_on_request(command, tmp_path):
    (record := tmp_path / "game.txt").write_text("game: yardzee\nplayers: A, B\nA: 6 6 6 6 6 > ones\nB: 6 2 6 3 6")
    said = command("coach", record, "--review").out
    assert "Score 0 in Ones  Score 50 in YARDzee" in said
    assert "B: Keep 6 6 6. Expected total: " in said
