import pytest

from vision.reading import SeenDie
from vision.verdict import LEAST_CONFIDENCE, decide, doubt_surplus, joined


def die(value=3, status="ok", confidence=0.999):
    odds = tuple(confidence if face == value else 0 for face in range(1, 7))
    return SeenDie(value, status, 0, 0, confidence, 50, odds)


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


# Play joins two frames at most.


def test_frames_that_disagree_about_a_value_ask():
    joint = joined([die(3), die(5, confidence=0.98)])
    assert (joint.status, joint.value) == ("unsure", 3)


def test_frames_that_share_a_doubt_do_not_talk_each_other_out_of_it():
    assert joined([die(status="unsure", confidence=0.8)] * 2).status == "unsure"


@pytest.mark.parametrize(("short_by", "status"), [(0.005, "ok"), (0.04, "unsure")])
def test_a_sure_frame_outweighs_only_a_slight_doubt(short_by, status):
    assert joined([die(confidence=0.99), die(status="unsure", confidence=LEAST_CONFIDENCE - short_by)]).status == status


@pytest.mark.parametrize(("cocked", "status"), [(0, "ok"), (1, "unsure"), (2, "cocked")])
def test_a_foul_needs_both_frames(cocked, status):
    assert joined([die(status="cocked")] * cocked + [die()] * (2 - cocked)).status == status
