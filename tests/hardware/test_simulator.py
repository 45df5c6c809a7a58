import time

import numpy as np
import pytest
from support.sitting import SMALL

from hardware.camera import Adjustable
from hardware.simulator import Scene, SimulatedCamera
from hardware.simulator.render import Sensor


def play_out(camera):
    while camera.busy:
        frame = camera.read()
    return frame


def test_redrawing_only_what_moved_gives_the_whole_picture():
    scene = Scene(SMALL.view, sensor=Sensor(noise=0))
    camera = SimulatedCamera(scene, fps=8)
    first = camera.player.roll("d6", 5)
    outcome = camera.player.roll("d6", 5, keep=first.values[:2], keeping="aside")
    image, dice = play_out(camera).image, camera.moment.dice
    assert tuple(sorted(die.value for die in dice)) == outcome.values
    assert (abs(image.astype(int) - scene.picture(dice)) > 12).mean() < 0.0005


def test_a_seed_gives_the_same_footage():
    def footage(seed):
        camera = SimulatedCamera(SMALL, seed, fps=2)
        camera.player.roll("d12", 1)
        return play_out(camera).image

    assert np.array_equal(footage(1), footage(1)) and not np.array_equal(footage(1), footage(2))


def test_in_real_time_frames_that_nobody_waited_for_are_skipped(monkeypatch):
    clock = iter([100, 100, 101.05])
    monkeypatch.setattr(time, "monotonic", lambda: next(clock))
    camera = SimulatedCamera(SMALL, fps=10, real_time=True)
    assert isinstance(camera, Adjustable)
    assert [camera.read().t, camera.read().t] == [0, 1]


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda player: player.roll("d6", 5, keep=[6]), "no 6 to keep"),
        (lambda player: player.roll("d6", 5, values=[1, 2]), "cannot be rolled"),
        (lambda player: player.roll_again(), "no die has fouled"),
    ],
)
def test_an_impossible_act_is_refused(act, cause):
    with pytest.raises(ValueError, match=cause):
        act(SimulatedCamera(SMALL).player)
