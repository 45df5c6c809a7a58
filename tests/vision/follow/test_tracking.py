"""What is at rest, what passes for a die and is none, and where an arm comes from."""

import gc
import weakref
from dataclasses import replace
from itertools import cycle

import cv2
import numpy as np
import pytest
from support.sitting import Sitting

from hardware.simulator import Scene, render
from hardware.simulator.render.arrays import heading
from vision.follow.activity import Activity
from vision.follow.arms import find_arm, side_of
from vision.follow.box import BoxFollower
from vision.follow.follower import Follower
from vision.follow.judge import judge
from vision.follow.motion import camera_shift
from vision.follow.observation import Detection, Observation
from vision.follow.readings import Readings
from vision.follow.tracker import Tracker
from vision.reading import SeenDie
from vision.table.stillness import likeness
from vision.training.tables import true_rig

BLANK = np.zeros((100, 100, 3), np.uint8)
SPOT = Detection(50, 50, 40, 0.9)


def seen(value, status="ok", confidence=0.999):
    return SeenDie(value, status, 50, 50, confidence, 40)


def observed(t, dice=(SPOT,), hand=0, changed=0):
    maps, signs = np.full((10, 10, 3), (hand, 0, changed), np.uint8), np.zeros((10, 10, 2), np.uint8)
    return Observation(t, dice, maps, (10, 10), signs=signs)


def states(*frames):
    tracker = Tracker(likeness)
    for observation, image in frames:
        tracker.update(observation, image)
    return [track.state for track in tracker.tracks]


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
    tracks, to_come = [Tracker(likeness).adopt(SPOT, BLANK, 0)], iter(readings)
    reader = Readings(lambda *_: [*filter(None, [next(to_come)])])
    for _ in readings:
        reader.read(tracks, tracks, 1)
    assert bool(reader.dice(tracks)) == is_a_die


@pytest.mark.parametrize(("change", "state"), [(lambda image: np.roll(image, 4, 1), "resting"), (np.rot90, "moving")])
def test_a_die_that_only_sways_with_the_camera_stays_at_rest(change, state):
    image = np.full((100, 100, 3), 220, np.uint8)
    image[40:46, 40:46] = image[54:60, 54:60] = 0
    rolling = observed(0.3, (SPOT._replace(rolling=0.9),)), np.ascontiguousarray(change(image))
    assert states((observed(0), image), (observed(0.2), image), rolling) == [state]


@pytest.mark.parametrize("contrast", [1, 0.25])
@pytest.mark.parametrize(("wobble_deg", "teeters"), [(0, False), (8, True)])
def test_a_die_that_teeters_is_told_from_one_that_leans_under_a_swaying_camera(wobble_deg, teeters, contrast):
    scene = Scene.overhead(height_mm=200, size=(320, 240))
    flat = render.resting(render.plain_style("d6"), 3, np.zeros(3), 20)
    pictures = (scene.picture([render.leaning(flat, heading(0), 40 + more)]) for more in (0, wobble_deg))
    before, now = (cv2.convertScaleAbs(picture, alpha=contrast) for picture in pictures)
    swayed = cv2.warpAffine(now, np.array([[1, 0, 0.6], [0, 1, 0.6]]), (320, 240))
    rig, tracker = true_rig(scene), Tracker(likeness)
    track = tracker.adopt(Detection(*scene.view.project([flat.position])[0], rig.die_pixels(rig.pose), 1), before, 0)
    track.image = swayed
    assert (tracker.teeters(track), track.state == "moving") == (teeters, teeters)


@pytest.mark.parametrize(
    ("last", "state"),
    [
        (observed(0.3, (SPOT._replace(rolling=0.6),), hand=200, changed=200), "hidden"),
        (observed(0.3, (), hand=200, changed=200), "hidden"),
        (observed(0.3, (), changed=200), "gone"),
        (observed(0.3, ()), "resting"),
    ],
    ids=["a hand closes on it", "a hand covers it", "its spot is bare", "the detector misses it"],
)
def test_what_becomes_of_a_die_at_rest(last, state):
    assert states((observed(0), BLANK), (observed(0.2), BLANK), (last, BLANK)) == [state]


@pytest.mark.parametrize(("tilt_deg", "confidence", "found"), [(26, 0.7, 0), (26, 0.99, 1), (0, 0.7, 1)])
def test_a_shadow_that_only_the_search_finds_is_no_cocked_die(tilt_deg, confidence, found):
    tracker = Tracker(likeness)
    Readings(lambda *_: [replace(seen(6, "unsure", confidence), tilt_deg=tilt_deg)]).search(BLANK, 0, tracker, 1)
    assert len(tracker.tracks) == found


def test_a_track_that_outlives_its_die_holds_no_frame():
    tracker, frame = Tracker(likeness), BLANK.copy()
    track, held = tracker.adopt(SPOT, frame, 0), weakref.ref(frame)
    del frame
    for t in (0.1, 0.3):
        tracker.update(observed(t, (), changed=255), BLANK)
    assert (track.state, tracker.tracks, held()) == ("gone", [], None)


def test_what_has_long_covered_the_floor_is_no_hand_even_if_a_shadow_crosses_it():
    activity, away = Activity(), []
    for t in np.arange(0, 6, 0.1):
        activity.update(observed(t, (), hand=255 * (t > 0.5), changed=255), np.ones((10, 10), bool), 10)
        away.append(activity.hands_away)
    assert (away[4], away[20], away[-1]) == (True, False, True)


def arm(*edges):
    hands = np.zeros((30, 40), np.uint8)
    for edge in edges:
        hands[edge] = 255
    return find_arm(hands)


TOP, RIGHT, BOTTOM = np.s_[:14, 17:23], np.s_[12:18, 24:], np.s_[16:, 17:23]


@pytest.mark.parametrize(
    ("arms", "side"),
    [
        ([(9.9, arm(RIGHT))], 90),
        ([(9, arm(TOP)), (9.2, arm()), *[(9.5, arm(BOTTOM))] * 4, (10, arm())], 180),
        ([(9, arm(TOP)), *[(9.5, arm(TOP, BOTTOM))] * 6, (9.9, arm(BOTTOM)), (10, arm(TOP))], 360),
        ([(9.9, arm(TOP, BOTTOM))], None),
        ([(5, arm(TOP)), (9.9, arm())], None),
    ],
    ids=["one arm", "the later of two", "one that reaches across", "two at once", "one long ago"],
)
def test_the_side_that_a_throw_came_from(arms, side):
    found = side_of(arms, 0, 10)
    assert found is side if side is None else abs((found - side + 180) % 360 - 180) < 3


def test_the_frames_of_earlier_throws_are_let_go():
    sitting = Sitting("d12", 1)
    first = weakref.ref(sitting.counted().picture)
    for _ in range(3):
        sitting.counted()
    sitting.reader.frames.clear()
    gc.collect()
    assert first() is None


def test_a_pattern_that_is_now_and_then_read_as_a_die_never_seems_to_move():
    guesses = cycle([[seen(6, "unsure", 0.3)], [], []])
    follower = Follower(lambda *_: next(guesses), BoxFollower(None), judge)
    follower.restart(40)
    reports = [follower.see(observed(t), BLANK, 1, (), wanted=True) for t in np.arange(0, 3, 0.1)]
    assert reports[-1].still_s > 2.5


def plain_table(shift=(0, 0)):
    image = np.full((704, 960), 150, np.uint8)
    cv2.rectangle(image, np.add((250, 170), shift), np.add((700, 520), shift), 140, -1)
    cv2.rectangle(image, np.add((280, 200), shift), np.add((670, 490), shift), 120, -1)
    cv2.circle(image, np.add((420, 330), shift), 18, 100, -1)
    return cv2.GaussianBlur(cv2.resize(image, (120, 88), interpolation=cv2.INTER_AREA), (5, 5), 0)


def test_a_camera_is_seen_to_sway_over_a_tray_on_a_plain_table():
    shift = camera_shift(plain_table(), plain_table((6, -4)), np.zeros((44, 60), np.uint8))
    assert shift == pytest.approx((6 / 8, -4 / 8), abs=0.1)


def test_a_hand_over_a_bare_table_is_no_sway():
    bare, hands = np.full((88, 120), 150, np.uint8), np.full((44, 60), 255, np.uint8)
    assert not camera_shift(plain_table(), plain_table((6, -4)), hands).any()
    assert not camera_shift(bare, bare, 0 * hands).any()


def test_the_search_for_a_missing_die_is_made_again_after_a_faint_flight():
    searches = []
    follower = Follower(lambda image, spots, count, search: searches.append(search) or [], BoxFollower(None), judge)
    follower.restart(40)

    def searched(times, dice=()):
        for t in times:
            follower.see(observed(t, dice), BLANK, 1, ())
        return sum(searches)

    searched([0], [SPOT._replace(rolling=1.0)])
    assert searched(np.arange(0.1, 2, 0.1)) == 1
    searched([2], [SPOT._replace(score=0.2, rolling=0.8)])
    assert searched(np.arange(2.1, 4, 0.1)) == 2
