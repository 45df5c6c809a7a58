"""Pixels to sheet: the simulator, the real reader, evidence, and recordings."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pygame
import pytest
from support.app import CONFIRM, MENU, UNDO, UP, running_app, seen

from hardware.simulator import SimulatedCamera
from station.maintenance.bench.cases import save_cases
from station.play.observations import OpenQuestion
from station.play.pictures import Crop, cropped, encode
from station.play.simulated_player import SimulatedPlayer
from station.ui.launch import CameraSource, simulator
from vision.reading import Reading, SeenDie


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
        user.app.stack.clear()
        user.press(UNDO)
        user.press(UNDO)
        watch(user)
        assert not user.session.sheet.moves


def test_a_recorded_yardzee_turn_replays_with_its_presses(source, tmp_path, command):
    video = tmp_path / "game.mkv"
    with running_app(source=source, record=video) as user:
        user.start("yardzee", ("Red", "Blue"))
        watch(user)
        user.type(" ")
        watch(user)
        user.type(" ")
        user.press(CONFIRM, CONFIRM, MENU)  # keep the two lowest, and throw
        watch(user)
        assert not (user.session.question or user.session.owed)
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


def test_a_question_shows_each_die_enlarged_and_the_panel_closes_in(user):
    def widths():
        """Of each patch of the dice's colour on the screen."""
        mask = pygame.mask.from_threshold(pygame.display.get_surface(), (255, 0, 255), (30, 30, 30))
        return sorted(rect.w for rect in mask.get_bounding_rects() if rect.w > 20)

    user.start("yardzee")
    throw = seen(user.expected, 1, 2, 3, 4, 5)
    image = throw.image.copy()
    for die in throw.reading.dice:
        cv2.circle(image, (int(die.x), int(die.y)), int(die.size / 2), (255, 0, 255), -1)
    user.see(OpenQuestion("handled", "Was that a throw?", replace(throw, image=image), (throw.values,)))
    assert len(widths()) == 5 and min(widths()) > 55
    user.start()
    user.see(replace(seen(user.expected, 9), image=image))
    assert len(widths()) == 1 and min(widths()) > 35


def test_the_stored_picture_keeps_the_cameras_pixels_of_a_small_die():
    frame = np.zeros((1232, 1640, 3), np.uint8)
    sizes = [
        cropped(frame, Reading("ok", (SeenDie(3, "ok", 800, 600, 1, px),)), Crop())[1].dice[0].size for px in (40, 128)
    ]
    assert sizes == pytest.approx([40, 64], abs=0.1)


def test_a_saved_case_shows_only_the_dices_surroundings(user, tmp_path):
    user.start()
    throw = seen(user.expected, 9, status="unsure")
    room = throw.image.copy()
    room[200:, 300:] = 255, 0, 255
    room[110:130, 140:160] = 255
    name = user.app.journal.evidence.add(user.session.sheet, encode(room))
    user.see(replace(throw, picture=name, moments=(name,)))
    user.press(CONFIRM)
    save_cases(user.app.journal, tmp_path / "cases")
    (picture,) = (cv2.imread(str(path)) for path in tmp_path.glob("cases/*.jpg"))
    assert picture[120, 150].min() > 240 and picture[200:, 300:, 0].max() < 120
