from itertools import product

import pytest

from station.games import BOXES, LOWER, RuleError, YardzeeCard

SIXES, JUNK = (6,) * 5, (1, 1, 2, 2, 4)


def card(*turns, rules=()):
    played = YardzeeCard("Red", frozenset(rules))
    for dice, box in turns:
        played = played.roll(dice).fill(box)
    return played


def by_spelling(dice):
    """A second scorer, which shares no method with the real one."""
    a, b, c, d, e = sorted(dice)
    faces = "".join(face for face in "123456" if int(face) in dice)
    return [
        *(sum(die for die in dice if die == face) for face in range(1, 7)),
        sum(dice) * (a == c or b == d or c == e),
        sum(dice) * (a == d or b == e),
        25 * (a == b and d == e and a != e and c in (a, e)),
        30 * ("1234" in faces or "2345" in faces or "3456" in faces),
        40 * (faces in ("12345", "23456")),
        50 * (a == e),
        a + b + c + d + e,
    ]


def test_all_7776_hands_in_all_13_boxes():
    for dice in product(range(1, 7), repeat=5):
        assert card().roll(dice).choices == dict(zip(BOXES, by_spelling(dice), strict=True)), dice


def test_a_straight_with_a_pair_and_three_of_a_kind():
    assert card(((1, 2, 3, 3, 4), "small_straight"), ((3, 3, 3, 4, 5), "three_of_a_kind")).boxes == {
        "small_straight": 30,
        "three_of_a_kind": 18,
    }


@pytest.mark.parametrize(("ones", "sums"), [((1, 1, 1, 2, 2), (63, 35, 98)), ((1, 1, 2, 2, 2), (62, 0, 62))])
def test_the_top_bonus_begins_at_63(ones, sums):
    top = card((ones, "ones"), *(((face, face, face, 1, 1), BOXES[face - 1]) for face in range(2, 7)))
    assert (top.subtotal, top.top_bonus, top.top_total) == sums


@pytest.mark.parametrize(
    ("first", "rules", "extra"), [(SIXES, (), 200), (SIXES, ("hundred-once",), 100), (JUNK, (), 0)]
)
def test_each_further_five_alike_earns_100_if_the_box_holds_50(first, rules, extra):
    played = card((first, "yardzee"), (SIXES, "sixes"), (SIXES, "full_house"), rules=rules)
    assert (played.yardzee_bonus, played.boxes["full_house"]) == (extra, 0)
    assert played.total == played.boxes["yardzee"] + 30 + extra


def test_five_alike_that_are_rolled_on_earn_nothing():
    assert card((SIXES, "yardzee")).roll(SIXES).roll(JUNK).fill("chance").yardzee_bonus == 0


@pytest.mark.parametrize("rule", ["free-jokers", "forced-jokers"])
@pytest.mark.parametrize("first", [SIXES, JUNK])
def test_a_joker_scores_in_full_once_both_its_boxes_are_filled(rule, first):
    choices = card((first, "yardzee"), (JUNK, "sixes"), rules=[rule]).roll(SIXES).choices
    assert [choices[box] for box in ("full_house", "small_straight", "large_straight")] == [25, 30, 40]


def test_a_free_joker_needs_both_boxes():
    for filled in ("yardzee", "sixes"):
        assert card((JUNK, filled), rules=["free-jokers"]).roll(SIXES).choices["large_straight"] == 0


def test_a_forced_joker_takes_its_own_box_then_a_lower_one_then_a_zero():
    forced = card((SIXES, "yardzee"), rules=["forced-jokers"])
    assert forced.roll(SIXES).choices == {"sixes": 30}
    with pytest.raises(RuleError, match="must go in Sixes"):
        forced.roll(SIXES).fill("chance")
    assert set(forced.roll(SIXES).fill("sixes").roll(SIXES).choices) == set(LOWER) - {"yardzee"}
    nearly_full = card(*((JUNK, box) for box in (*LOWER, "sixes")), rules=["forced-jokers"])
    assert nearly_full.roll(SIXES).choices == dict.fromkeys(BOXES[:5], 0)


def test_what_a_card_refuses():
    with pytest.raises(RuleError, match="all 3 rolls"):
        card().roll(JUNK).roll(JUNK).roll(JUNK).roll(SIXES)
    with pytest.raises(RuleError, match="already filled Chance"):
        card((JUNK, "chance"), (SIXES, "chance"))
    with pytest.raises(RuleError, match="must roll"):
        card().fill("chance")
    with pytest.raises(RuleError, match="a d6 has no 7"):
        card().roll((1, 2, 3, 4, 7))
