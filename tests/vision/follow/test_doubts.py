"""What passes for a die and is none, and doubts that must not be dropped."""

import gc
import weakref

import pytest
from support.sitting import Sitting

from vision.follow import handling
from vision.follow.account import account_for
from vision.follow.ledger import KnownDie, Ledger
from vision.follow.matching import Pairing
from vision.follow.observation import Detection
from vision.follow.proposal import Doubts, make_roll
from vision.follow.rest import resting_dice
from vision.follow.tracker import Track
from vision.reading import SeenDie


def seen(value, status="ok", confidence=0.999, x=0):
    return SeenDie(value, status, x, 0, confidence, 20)


def track(*readings):
    return Track(Detection(0, 0, 20, 0.9), 0, 0, 1, readings=list(readings))


@pytest.mark.parametrize(
    ("readings", "is_a_die"),
    [
        ([seen(2, "outside", 0.36)], False),
        ([seen(2, "outside")], True),
        ([None, seen(6, "unsure", 0.01)], False),
        ([seen(6, "unsure", 0.01)], True),
    ],
)
def test_a_pattern_on_the_table_is_no_die(readings, is_a_die):
    assert bool(resting_dice([track(*readings)])) == is_a_die


@pytest.mark.parametrize(("confidence", "dice"), [(0.01, 1), (0.3, 2)])
def test_something_with_no_face_is_not_a_die_too_many(confidence, dice):
    pairings = [Pairing(track(), die, None, 0, 0.96) for die in (seen(1, "unsure", confidence), seen(5, x=99))]
    thrown = account_for(pairings, Ledger(), 1, went_out=False).thrown
    assert len(thrown) == dice
    assert thrown[-1].seen.value == 5


def test_what_may_have_been_a_throw_is_mentioned_although_no_die_lies_there():
    assert handling.notice(0, [], 1, thrown=0.48).kind == "placed"
    assert handling.notice(0, [], 1, thrown=0.05) is None


def test_a_keeper_that_shows_another_face_stays_in_doubt_while_a_die_is_missing():
    keeper = KnownDie(seen(3), 3, stands=True, track=track())
    ledger = Ledger([keeper], in_game=True)
    pairings = [Pairing(track(), seen(6), keeper, 0.95, 0), Pairing(track(), seen(5, x=99), None, 0, 1)]
    account = account_for(pairings, ledger, 3, went_out=False)
    after = make_roll(pairings, account, Doubts(1, False, []), ledger, 3, None).ledger
    assert [(die.value, die.sure) for die in after.dice] == [(5, True), (3, False)]


def test_the_frames_of_earlier_throws_are_let_go():
    sitting = Sitting("d12", 1)
    first = weakref.ref(sitting.counted().picture)
    for _ in range(3):
        sitting.counted()
    sitting.reader.frames.clear()
    gc.collect()
    assert first() is None
