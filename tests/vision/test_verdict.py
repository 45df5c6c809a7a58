import pytest

from vision.reading import Reading, SeenDie
from vision.verdict import decide, doubt_surplus, vote


def die(value=3, status="ok", x=0, confidence=0.999):
    odds = tuple(confidence if face == value else 0 for face in range(1, 7))
    return SeenDie(value, status, x, 0, confidence, 50, odds)


def frames(*dice):
    return [Reading("ok", tuple(filter(None, [one]))) for one in dice]


@pytest.mark.parametrize(
    ("statuses", "expect", "verdict"),
    [
        (["ok", "ok"], 2, "ok"),
        (["ok", "unsure"], 2, "unsure"),
        (["cocked", "unsure"], 2, "reroll"),
        (["ok"], 2, "reroll"),
        (["ok", "outside"], 1, "unsure"),
        ([], None, "reroll"),
    ],
)
def test_verdicts(statuses, expect, verdict):
    assert decide([die(status=status) for status in statuses], expect).verdict == verdict


def test_the_least_likely_of_too_many_dice_is_doubted():
    reading = doubt_surplus(decide([die(1), die(2, confidence=0.95), die(3)], 2), 2)
    assert [one.status for one in reading.dice] == ["ok", "unsure", "ok"]


def test_frames_that_disagree_about_a_value_ask():
    joint = vote(frames(die(3), die(3), die(5)), 1)
    assert (joint.verdict, joint.dice[0].value) == ("unsure", 3)


def test_frames_that_share_a_doubt_do_not_talk_each_other_out_of_it():
    assert vote(frames(*[die(status="unsure", confidence=0.8)] * 5), 1).verdict == "unsure"


def test_one_doubtful_frame_is_outvoted():
    assert vote(frames(die(), die(), die(status="unsure", confidence=0.92)), 1).verdict == "ok"


@pytest.mark.parametrize(("cocked", "verdict"), [(1, "ok"), (2, "unsure"), (3, "reroll")])
def test_a_foul_needs_most_frames(cocked, verdict):
    assert vote(frames(*[die(status="cocked")] * cocked, *[die()] * (4 - cocked)), 1).verdict == verdict


def test_a_die_must_be_seen_in_half_of_the_frames():
    assert vote(frames(die(), None, None), 1).missing == 1
    assert vote(frames(die(), die(), None), 1).verdict == "ok"


def test_dice_are_matched_by_place_and_not_by_order():
    left, right = die(1), die(6, x=55)
    joint = vote([Reading("ok", (left, right)), Reading("ok", (right, left))], 2)
    assert (joint.verdict, [one.value for one in joint.dice]) == ("ok", [1, 6])
