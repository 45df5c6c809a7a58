import cv2
import numpy as np

from hardware.camera.doze import AFTER_S, Doze


def jpeg(t, die_from):
    """A noisy table, across which a small die moves from that second on."""
    image = np.random.default_rng(round(t * 20)).integers(90, 100, (360, 640, 3), np.uint8)
    if t >= die_from:
        image[100:112, (left := round((t - die_from) * 400)) : left + 12] = 230
    return cv2.imencode(".jpg", image)[1].tobytes()


def given(seconds, die_from=np.inf):
    """The times of the frames that come of a stream at 20 a second."""
    doze, times = Doze(), []
    for t in np.arange(0, seconds, 0.05).tolist():
        if not doze.skips(data := jpeg(t, die_from), t):
            frame = doze.decoded(data, t)
            times += [each.t for each in (*frame.skipped, frame)]
    return np.array(times)


def test_a_still_table_is_looked_at_only_now_and_then_but_never_left_for_long():
    times = given(8)
    assert np.diff(times[times < AFTER_S]).max() < 0.06
    assert 0.25 < np.diff(times[times > AFTER_S + 0.1]).min() <= np.diff(times).max() < 0.4


def test_the_start_of_a_throw_that_wakes_it_is_not_lost():
    for start in (6.0, 6.1, 6.2):
        times = given(7.2, die_from=start)
        assert np.diff(times).min() > 0
        assert np.diff([start, *times[times >= start]]).max() < 0.11


def test_a_damaged_picture_gives_no_frame():
    assert Doze().decoded(b"\xff\xd8 no picture", 0) is None
