from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from support.stills import RIG, STYLES, photo, throw

from vision.reader import Reader
from vision.reading import SeenDie
from vision.value.memory import MOST_ALIKE, MOST_OF_A_VALUE, Memory
from vision.verdict import LEAST_CONFIDENCE

DOUBTFUL = 0.6


@cache
def sight(value, seed, blue=False):
    style = replace(STYLES["d12"], body=np.float32([0.8, 0.3, 0.1])) if blue else STYLES["d12"]
    (die,) = Reader("d12", RIG).read(photo(throw("d12", "open", seed=seed, style=style, values=[value])), 1).dice
    return die


def knowing(*values, memory=None, as_value=None):
    memory = memory or Memory("d12")
    for seed, value in enumerate(values, len(memory.examples)):
        memory = memory.learned(str(seed), [sight(value, seed)], [as_value or value])
    return memory


@cache
def a_game():
    return knowing(7, 7, 7, 11, 11, 11, 1, 1, 1, 4, 4)


def by_nets(**chances):
    odds = np.full(12, 1e-5)
    for value, chance in chances.items():
        odds[int(value[1:]) - 1] = chance
    return odds


@pytest.mark.parametrize("chances", [{"_7": 0.8}, {"_7": 0.6, "_1": 0.39}, {"_7": 0.4, "_1": 0.59}])
def test_a_face_that_the_nets_doubt_is_sure_once_it_has_been_seen(chances):
    assert a_game().odds(sight(7, 99).face, by_nets(**chances))[6] > LEAST_CONFIDENCE


def test_a_known_face_that_the_nets_half_take_for_another_die_is_the_best_guess_but_still_asked_about():
    assert 0.5 < a_game().odds(sight(7, 99).face, by_nets(_7=DOUBTFUL))[6] < LEAST_CONFIDENCE


def test_a_face_unlike_every_earlier_sight_of_its_value_is_doubted():
    assert a_game().odds(sight(11, 99).face, by_nets(_1=0.995))[0] < 0.9


def test_one_wrong_answer_makes_no_wrong_score():
    poisoned = knowing(9, memory=a_game(), as_value=6)
    assert poisoned.odds(sight(9, 99).face, by_nets(_6=DOUBTFUL, _9=0.35))[5] < 0.9


@pytest.mark.parametrize(("confidence", "asked"), [(0.99, True), (0.7, True), (0.3, False)])
def test_a_value_that_a_face_was_mistaken_for_is_asked_about(confidence, asked):
    corrected = a_game().learned("misread", [replace(sight(11, 50), value=1, confidence=confidence)], [11])
    assert (corrected.odds(sight(1, 99).face, by_nets(_1=0.9999)).max() < LEAST_CONFIDENCE) == asked
    assert corrected.odds(sight(7, 99).face, by_nets(_7=0.9999)).max() > LEAST_CONFIDENCE
    assert corrected.odds(sight(1, 99, blue=True).face, by_nets(_1=0.9999)).max() > LEAST_CONFIDENCE


def test_a_mistake_is_forgotten_with_its_example():
    corrected = a_game().learned("misread", [replace(sight(11, 50), value=1)], [11])
    for memory in corrected.learned("misread", [], []), knowing(*[11] * MOST_ALIKE, memory=corrected):
        assert memory.odds(sight(1, 99).face, by_nets(_1=0.9999)).max() > LEAST_CONFIDENCE


def test_a_die_of_another_colour_is_left_to_the_nets():
    odds = by_nets(_7=DOUBTFUL)
    assert a_game().odds(sight(7, 99, blue=True).face, odds) is odds


def test_a_throw_that_is_learned_again_replaces_itself_and_no_values_unlearn_it():
    memory = Memory("d12").learned("a", [sight(7, 0)], [1]).learned("a", [sight(7, 0)], [7])
    assert [example.value for example in memory.examples] == [7]
    assert not memory.learned("a", [], []).examples


def test_the_memory_stays_within_its_size_and_keeps_dice_that_are_seldom_used():
    memory = Memory("d12").learned("blue", [sight(7, 99, blue=True)], [7])
    for number in range(MOST_ALIKE + 3):
        memory = memory.learned(str(number), [sight(7, 0)], [7])
    assert len(memory.examples) == MOST_ALIKE + 1
    assert memory.examples[0].throw == "blue"
    for number, colour in enumerate(np.random.default_rng(0).integers(256, size=(2 * MOST_OF_A_VALUE, 3))):
        memory = memory.with_faces(f"other {number}", [(np.full((40, 40, 3), colour, np.uint8), 7, 7)])
    assert len(memory.examples) == MOST_OF_A_VALUE


@pytest.mark.parametrize(
    ("read", "counted", "learned"),
    [
        ("2 5 5", (5, 2, 5), {0: 2, 1: 5, 2: 5}),
        ("2 5 5", (2, 5, 4), {0: 2, 1: 5, 2: 4}),
        ("5 2 5?", (2, 4, 5), {1: 2, 2: 4}),  # typed in order of value, so the doubted die is the one meant
        ("5 2 5", (2, 4, 5), {1: 2}),
        ("2 5 6", (2, 1, 1), {0: 2}),
        ("2k 5 6c", (2, 5, 6), {1: 5}),
        ("2 5", (2, 5, 6), {}),
    ],
)
def test_only_dice_that_were_thrown_flat_and_whose_value_is_plain_are_learned(read, counted, learned):
    def die(at, word):
        status = {"?": "unsure", "c": "cocked"}.get(word[1:], "ok")
        return SeenDie(int(word[0]), status, 0, 0, 1, kept="k" in word, face=np.full((40, 40, 3), at, np.uint8))

    memory = Memory("d6").learned("a", [die(at, word) for at, word in enumerate(read.split())], counted)
    assert {example.picture[0, 0, 0]: example.value for example in memory.examples} == learned
