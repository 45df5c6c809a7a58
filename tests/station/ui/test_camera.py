"""Pixels to sheet: the simulator, the real reader, evidence, and recordings."""

import json

import pytest
from support.app import CONFIRM, MENU, UNDO, UP, running_app

from hardware.simulator import SimulatedCamera
from station.play.simulated_player import SimulatedPlayer
from station.ui.launch import CameraSource, simulator


@pytest.fixture(scope="module")
def rig():
    return simulator(0, real_time=False).rig


@pytest.fixture
def source(rig):
    camera = SimulatedCamera(seed=5, fps=10)
    return CameraSource(camera, rig, SimulatedPlayer(camera, 5))


def watch(user):
    """Until the simulator's hands are done."""
    app = user.app
    for _ in range(5):
        app.feed.take(app.camera.read())
        user.step(after=0.1)
        while app.camera.busy:
            app.feed.take(app.camera.read())
            user.step(after=0.1)


def test_each_throw_keeps_its_picture_and_undo_does_not_recount_the_die(source):
    with running_app(source=source) as user:
        user.start()
        watch(user)
        source.camera.player.roll("d12", 1, foul="outside")
        watch(user)
        assert "Roll again" in user.words
        source.camera.player.roll_again(values=[4])
        watch(user)
        sheet, evidence = user.session.sheet, user.app.journal.evidence
        rejected, rolled = (link.entry for link in sheet.links[1:])
        assert (rolled.dice, rolled.source, rolled.die) == ((4,), "camera", "simulated d12")
        assert all(evidence.get(sheet.id, name) for name in (rejected.picture, rolled.picture, *rolled.moments))
        user.press(UP, MENU)
        user.choose("All throws")
        assert "Read by the camera" in user.words and "4" in user.words and "picture" not in user.words
        user.press(MENU)
        evidence.forget(sheet.id)
        user.press(UP)
        assert "pruned" in user.words
        user.press(UNDO, UNDO, UNDO)
        watch(user)
        assert not user.session.sheet.moves


def test_a_recorded_yardzee_turn_replays_with_its_presses(source, tmp_path, command):
    video = tmp_path / "game.avi"
    with running_app(source=source, record=video) as user:
        user.start("yardzee", ("Red", "Blue"))
        watch(user)
        user.type(" ")
        watch(user)
        user.type(" ")
        user.press(CONFIRM, CONFIRM, MENU)  # keep the two lowest, and throw
        watch(user)
        for _ in range(3):
            if user.session.question or user.session.foul:
                user.press(CONFIRM)
                watch(user)
        user.press(CONFIRM)
        live = user.match
    assert len(live.game.card("Red").turns[0].rolls) == 2
    status, out, _ = command("replay", video, "--json")
    assert status == 0 and json.loads(out) == live.as_json()


def test_the_demo_plays_a_whole_game(command):
    status, out, err = command("demo", "--players", "Solo", "--seed", 2, "--json")
    (game,) = json.loads(out)["games"]
    assert status == 0 and game["finished"] and len(game["players"][0]["cumulative"]) == 8
    assert "no screen" in err
