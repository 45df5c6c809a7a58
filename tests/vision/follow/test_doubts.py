"""What passes for a die and is none, and doubts that must not be dropped."""

import gc
import weakref
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from support.sitting import Sitting

from vision.follow import handling
from vision.follow.account import account_for
from vision.follow.ledger import KnownDie, Ledger
from vision.follow.matching import Pairing, knocked_keepers, match
from vision.follow.observation import Detection, Observation
from vision.follow.proposal import Doubts, make_roll
from vision.follow.rest import RestingDie, resting_dice, search
from vision.follow.tracker import Moment, Track, Tracker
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
    thrown = account_for(pairings, Ledger(), 1).thrown
    assert len(thrown) == dice
    assert thrown[-1].seen.value == 5


@pytest.mark.parametrize(("covered", "in_hand"), [(230, True), (100, True), (40, False)])
def test_a_die_that_lies_still_in_a_cup_has_not_been_thrown(covered, in_hand):
    tracker, image = Tracker(), np.zeros((40, 40, 3), np.uint8)
    for t in (0.0, 0.1, 0.2, 0.3):
        maps = np.full((5, 5, 3), covered, np.uint8)
        tracker.update(Observation(t, (Detection(20, 20, 16, 0.9, held=0.16),), maps, (8, 8)), image)
    assert [(track.at_rest, track.in_hand) for track in tracker.tracks] == [(True, in_hand)]


def test_what_may_have_been_a_throw_is_mentioned_although_no_die_lies_there():
    assert handling.notice(0, [], 1, thrown=0.48).kind == "placed"
    assert handling.notice(0, [], 1, thrown=0.05) is None


@pytest.mark.parametrize(("thrown", "offered"), [(0.2, True), (0.02, False)])
def test_a_die_that_may_have_been_thrown_to_its_old_face_is_offered(thrown, offered):
    die = Pairing(replace(track(), arrivals=[()]), seen(9), KnownDie(seen(9), 9, stands=False), 1 - thrown, thrown)
    notice = handling.notice(0, [die], 1, thrown=0)
    assert (notice and notice.values) == ((9,) if offered else None)


def test_a_die_that_is_lost_from_sight_as_the_box_turns_is_still_known():
    die = KnownDie(seen(9), 9, stands=False, track=replace(track(), ended=True))
    assert handling.handled([], Ledger([die], in_game=True), None).dice == [die]


def test_five_thrown_dice_and_a_keeper_beside_the_box_are_one_too_many():
    keeper = KnownDie(seen(3), 3, stands=True, track=track())
    ledger = Ledger([keeper], in_game=True)
    pairings = [Pairing(track(), seen(value, x=50 * value), None, 0, 1) for value in range(1, 6)]
    pairings.append(Pairing(keeper.track, seen(3, "outside"), keeper, 1, 0))
    account = account_for(pairings, ledger, 5)
    assert make_roll(pairings, account, Doubts(1, False, []), ledger, 5, None).question == "extra"


@pytest.mark.parametrize(("out", "assumed"), [(0.1, [6]), (0.6, [])])
def test_no_keeper_is_assumed_while_a_die_may_have_gone_out(out, assumed):
    dice = [KnownDie(seen(value), value, stands=True, track=replace(track(), reach=value != 6)) for value in (2, 6, 3)]
    pairings = [Pairing(track(), seen(value, x=50 * value), None, 0, 1) for value in (1, 4)]
    assert [die.value for die in account_for(pairings, Ledger(dice, in_game=True), 3, out).hidden] == assumed


@pytest.mark.parametrize(
    ("face", "same", "covered_s", "knocked", "asked"),
    [
        (3, 0.74, 0, 0.9, True),
        (3, 0.74, 0, 0.0, False),
        (3, 0.99, 0, 0.9, False),
        (6, 0.9, 0, 0.0, True),
        (6, 0.1, 0, 0.0, True),
        (6, 0.1, 0.3, 0.0, False),
    ],
)
def test_a_thrown_die_does_not_pass_for_the_keeper_that_it_knocked(face, same, covered_s, knocked, asked):
    keeper = KnownDie(seen(3), 3, stands=True, track=replace(track(), vouched=0.9, covered_s=covered_s))
    moment = Moment(Observation(1.0, (), np.zeros((10, 10, 3), np.uint8), (10, 10)), ())
    landed = replace(track(), arrivals=[(moment,)])
    pairings = [Pairing(landed, seen(face), keeper, same, 1 - same), Pairing(landed, seen(5, x=99), None, 0, 1)]
    assert knocked_keepers(pairings, [keeper], SimpleNamespace(knocked=lambda *_: knocked)) == [keeper] * asked


@pytest.mark.parametrize(("confidence", "stands_in"), [(0.12, False), (0.99, True)])
def test_what_is_hardly_a_die_does_not_stand_in_for_a_keeper_that_has_gone(confidence, stands_in):
    keeper = KnownDie(seen(1), 1, stands=True)
    (pairing,) = match([RestingDie(track(), seen(1, "unsure", confidence))], [keeper], None, None)
    assert (pairing.known is keeper) == stands_in


@pytest.mark.parametrize(("change", "at_rest"), [(lambda image: np.roll(image, 4, 1), True), (np.rot90, False)])
def test_a_die_that_only_sways_with_the_camera_stays_at_rest(change, at_rest):
    image = np.full((100, 100, 3), 220, np.uint8)
    image[40:46, 40:46] = image[54:60, 54:60] = 0
    tracker = Tracker()
    for t, rolling, frame in [(0, 0, image), (0.2, 0, image), (0.3, 0.9, np.ascontiguousarray(change(image)))]:
        dice = (Detection(50, 50, 40, 0.9, rolling),)
        tracker.update(Observation(t, dice, np.zeros((10, 10, 3), np.uint8), (10, 10)), frame)
    assert [track.at_rest for track in tracker.tracks] == [at_rest]


def test_a_hand_that_closes_on_a_die_does_not_undo_its_rest():
    tracker, image = Tracker(), np.zeros((100, 100, 3), np.uint8)
    for t, rolling, hand in [(0, 0, 0), (0.2, 0, 0), (0.3, 0.6, 200)]:
        maps = np.full((10, 10, 3), (hand, 0, hand), np.uint8)
        tracker.update(Observation(t, (Detection(50, 50, 40, 0.9, rolling),), maps, (10, 10)), image)
    assert [(track.at_rest, track.hidden) for track in tracker.tracks] == [(True, True)]


@pytest.mark.parametrize(("tilt_deg", "confidence", "found"), [(26, 0.7, 0), (26, 0.99, 1), (0, 0.7, 1)])
def test_a_shadow_that_only_the_search_finds_is_no_cocked_die(tilt_deg, confidence, found):
    tracker, image = Tracker(), np.zeros((100, 100, 3), np.uint8)
    tracker.update(Observation(0, (), image, (1, 1)), image)
    search(lambda *_: [replace(seen(6, "unsure", confidence), tilt_deg=tilt_deg)], image, tracker, 1)
    assert len(tracker.tracks) == found


def test_a_keeper_that_shows_another_face_stays_in_doubt_while_a_die_is_missing():
    keeper = KnownDie(seen(3), 3, stands=True, track=track())
    ledger = Ledger([keeper], in_game=True)
    pairings = [Pairing(track(), seen(6), keeper, 0.95, 0), Pairing(track(), seen(5, x=99), None, 0, 1)]
    account = account_for(pairings, ledger, 3)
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


@pytest.mark.parametrize(
    ("rolling", "value", "fellow", "kept"),
    [(0, 3, "outside", True), (1, 3, "outside", False), (0, 4, "outside", False), (0, 3, "ok", False)],
)
def test_a_die_that_appears_among_the_keepers_beside_the_box_is_one_unless_it_rolled(rolling, value, fellow, kept):
    tracker, image, maps = Tracker(), np.zeros((40, 40, 3), np.uint8), np.zeros((5, 5, 3), np.uint8)
    for t in (0.0, 0.1, 0.2, 0.3):
        tracker.update(Observation(t, (Detection(20, 20, 16, 0.9, rolling=rolling * (t == 0)),), maps, (8, 8)), image)
    dice = [RestingDie(tracker.tracks[0], seen(value, "outside")), RestingDie(track(), seen(5, fellow))]
    keeper = KnownDie(seen(3), 3, stands=True, track=replace(track(), covered_s=0.3))
    judge = SimpleNamespace(same=lambda *_: 0.01, thrown=lambda *_: 0.99)
    assert (match(dice, [keeper], judge, SimpleNamespace(lost_at=-np.inf))[0].same > 0.5) == kept
