import pytest

from station.games.yatzy import YatzyCard, box_score
from station.records import parse_record


@pytest.mark.parametrize(
    ("dice", "box", "points"),
    [
        ((2, 2, 6, 6, 6), "one_pair", 12),
        ((1, 2, 3, 4, 6), "one_pair", 0),
        ((2, 2, 6, 6, 6), "two_pairs", 16),
        ((6, 6, 6, 6, 1), "two_pairs", 0),
        ((4, 4, 4, 4, 6), "three_of_a_kind", 12),
        ((4, 4, 4, 4, 4), "four_of_a_kind", 16),
        ((5, 4, 3, 2, 1), "small_straight", 15),
        ((2, 3, 4, 5, 6), "small_straight", 0),
        ((2, 3, 4, 5, 6), "large_straight", 20),
        ((2, 2, 6, 6, 6), "full_house", 22),
        ((6, 6, 6, 6, 6), "full_house", 0),
        ((1, 1, 1, 1, 1), "yatzy", 50),
    ],
)
def test_each_box(dice, box, points):
    assert box_score(dice, box) == points


def test_63_at_the_top_earns_50_and_a_second_yatzy_nothing_more():
    card = YatzyCard("Ann").roll((6,) * 5).fill("yatzy")
    for face, box in ((6, "sixes"), (5, "fives")):
        card = card.roll((face,) * 5).fill(box)
    assert card.total == 105
    assert card.roll((4, 4, 1, 2, 3)).fill("fours").total == 163


def test_a_record_may_spell_the_boxes_as_people_do():
    (match,) = parse_record("game: Yatzy\nplayers: Ann\nAnn: 1 1 2 2 3 > 2 pairs\nAnn: 6 6 1 2 3 > Pair")
    assert match.game.card("Ann").boxes == {"two_pairs": 6, "one_pair": 12}
