from itertools import product

import numpy as np
import pytest
from support.simulations import first_accused

from station.insights.fairness import DieCheck, check_dice
from station.journal import Tally


def check(*counts):
    return DieCheck("die", False, counts)


@pytest.mark.parametrize("counts", [(0,) * 6, (9, 3, 4, 4, 0, 7), (30, 12, *[9] * 10)])
def test_a_fair_roll_leaves_the_evidence_where_it_was_on_average(counts):
    """This is what makes it sound to look after every roll."""
    faces = range(len(counts))
    later = [check(*(count + (face == up) for face, count in enumerate(counts))).evidence for up in faces]
    assert np.mean(later) == pytest.approx(check(*counts).evidence)
    assert check(*[0] * len(counts)).evidence == pytest.approx(1)


def test_a_fair_die_is_rarely_accused_and_a_loaded_one_is_found():
    rng = np.random.default_rng(0)
    assert sum(bool(first_accused(rng, 12, 1 / 12, 800, every=20)) for _ in range(100)) <= 1
    assert sum(bool(first_accused(rng, 12, 2 / 12, 800, every=20)) for _ in range(100)) >= 90


@pytest.mark.parametrize(
    ("counts", "text"),
    [
        ((0,) * 12, "Too few rolls to tell: 0 of the 720 that it takes."),
        ((*[2] * 11, 8), "Too few rolls to tell: 30 of the 720 that it takes."),
        ((*[65] * 11, 100), "Too few rolls to tell: uneven after 815 rolls, but chance could do that."),
        ((60,) * 12, "Looks fair after 720 rolls."),
        ((*[60] * 11, 130), "Suspect: 12 came up 130 times in 790 rolls, where 66 would be usual."),
        ((20, 20, 0, 20, 20, 20), "Suspect: 3 came up 0 times in 100 rolls, where 17 would be usual."),
        ((10**6, *[0] * 5), "Suspect: 1 came up 1000000 times in 1000000 rolls, where 166667 would be usual."),
    ],
)
def test_the_verdict_in_words(counts, text):
    assert check(*counts).text == text


def test_each_die_is_added_up_alone_and_typed_rolls_apart():
    tallies = [
        Tally(die, by_hand, (1, 0, 0, 0, 0, 2)) for die, by_hand in product(("red", "blue", "red"), (True, False))
    ]
    assert [(each.die, each.by_hand, each.rolls) for each in check_dice(tallies)] == [
        ("blue", False, 3),
        ("red", False, 6),
        ("blue", True, 3),
        ("red", True, 6),
    ]
