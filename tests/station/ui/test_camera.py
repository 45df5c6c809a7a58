"""Pixels to sheet: the simulator, the real reader, evidence, and recordings."""

import json

import pytest
from support.app import CONFIRM, MENU, UNDO, UP, sitting

from hardware.simulator import SimulatedCamera
from station.play.simulated_player import Thrower
from station.ui.launch import Source, simulator


@pytest.fixture(scope="module")
def rig():
    return simulator(0, real_time=False).rig


@pytest.fixture
def source(rig):
    camera = SimulatedCamera(seed=5, fps=10)
    return Source(camera, rig, Thrower(camera, 5))


def watch(sitter):
    """Until the simulator's hands are done."""
    station = sitter.station
    for _ in range(5):
        station.feed.take(station.camera.read())
        sitter.step(after=0.1)
        while station.camera.busy:
            station.feed.take(station.camera.read())
            sitter.step(after=0.1)


def test_each_throw_keeps_its_picture_and_undo_does_not_recount_the_die(source):
    with sitting(source=source) as sitter:
        sitter.start()
        watch(sitter)
        source.camera.player.roll("d12", 1, foul="outside")
        watch(sitter)
        assert "Roll again" in sitter.words
        source.camera.player.roll_again(values=[4])
        watch(sitter)
        sheet, evidence = sitter.table.sheet, sitter.station.journal.evidence
        rejected, rolled = (link.entry for link in sheet.links[1:])
        assert (rolled.dice, rolled.source, rolled.die) == ((4,), "camera", "simulated d12")
        assert all(evidence.get(sheet.id, name) for name in (rejected.picture, rolled.picture, *rolled.moments))
        sitter.press(UP, CONFIRM)
        assert "Read by the camera" in sitter.words and "4" in sitter.words and "picture" not in sitter.words
        sitter.press(MENU)
        evidence.forget(sheet.id)
        sitter.press(UP)
        assert "pruned" in sitter.words
        sitter.press(UNDO, UNDO, UNDO)
        watch(sitter)
        assert not sitter.table.sheet.moves


def test_a_recorded_yardzee_turn_replays_with_its_presses(source, tmp_path, command):
    video = tmp_path / "game.avi"
    with sitting(source=source, record=video) as sitter:
        sitter.start("yardzee", ("Red", "Blue"))
        watch(sitter)
        sitter.type(" ")
        watch(sitter)
        sitter.type(" ")
        sitter.press(CONFIRM, CONFIRM, MENU)  # keep the two lowest, and throw
        watch(sitter)
        for _ in range(3):
            if sitter.table.query or sitter.table.foul:
                sitter.press(CONFIRM)
                watch(sitter)
        sitter.press(CONFIRM)
        live = sitter.match
    assert len(live.game.card("Red").turns[0].rolls) == 2
    status, out, _ = command("replay", video, "--json")
    assert status == 0 and json.loads(out) == live.as_json()


def test_the_demo_plays_a_whole_game(command):
    status, out, err = command("demo", "--players", "Solo", "--seed", 2, "--json")
    (game,) = json.loads(out)["games"]
    assert status == 0 and game["finished"] and len(game["players"][0]["cumulative"]) == 8
    assert "no screen" in err
