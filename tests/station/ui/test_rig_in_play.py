"""The rig as the real loop uses it: what corrects it, what it leaves out, and where it is stored."""

from dataclasses import replace

import pytest
from support.app import running_app
from support.filmed import Film, filmed

from calibration import Rig
from hardware.simulator import SimulatedCamera, render
from station.journal import Undone
from station.ui.launch import CameraSource
from vision.reader import Reader
from vision.training.tables import true_rig

SCENE = SimulatedCamera().scene
RIG = true_rig(SCENE)


def test_an_overruled_call_is_not_made_again_unless_it_is_undone():
    too_small = replace(RIG, box_mm=(60, 50), wall_mm=0, fixed=True)
    with running_app(source=CameraSource(None, too_small)) as user:
        film = Film(user, SimulatedCamera(seed=5, fps=10))
        user.start()
        film.watch()
        film.roll(7, seconds=1.5)
        picture = user.app.feed.frame.image

        def status():
            film.watch()
            return Reader("d12", user.app.rig).read(picture, 1).dice[0].status

        assert user.session.foul and status() == "outside"
        user.app.do("overrule", (7,))
        assert status() == "ok"
        user.app.write(Undone())
        assert status() == "outside"


def with_a_spare_die(frame):
    image, spare = frame.image.copy(), render.resting(render.plain_style("d6"), 4, (20, -50))
    render.draw_dice(image, SCENE.view, [spare], SCENE.light)
    return replace(frame, image=image, small=None)


def test_just_roll_leaves_out_what_never_moves():
    with filmed() as film:
        film.user.app.roll_freely()
        film.watch(1, with_a_spare_die)
        for values in ((2, 3), (6, 1), (5, 5)):
            film.player.roll("d6", 2, (), values)
            film.watch(1, with_a_spare_die)
        assert [roll.dice for roll in film.user.app.just_roll.rolls] == [(2, 3), (1, 6), (5, 5)]


@pytest.mark.parametrize(("name", "learns"), [("other.json", False), ("rig.json", True)])
def test_a_rig_from_another_file_never_replaces_the_stations_own(tmp_path, name, learns):
    for each in ("rig.json", "other.json"):
        RIG.save(tmp_path / each)
    source = CameraSource(SimulatedCamera(seed=5, fps=10), Rig.load(tmp_path / name), given_rig=tmp_path / name)
    with running_app(tmp_path, source=source) as user:
        user.start()
        film = Film(user, source.camera)
        film.watch()
        film.roll(7, seconds=1)
        assert user.app.rig.flat_dice
    assert [bool(Rig.load(tmp_path / each).flat_dice) for each in ("rig.json", "other.json")] == [learns, False]
