"""Choosing among cameras on the screen, and what follows from the choice."""

import socket
from functools import cache

import cv2
import numpy as np
import pytest
from support.app import CONFIRM, DOWN, SILENT, UNDO
from support.cameras import DESK, LID, Sender, laptop, text, until
from support.gallery import flaws

from calibration import calibrate
from hardware.simulator import Scene, SimulatedCamera
from station.storage.settings import load_settings
from station.ui.wizard.in_view import shows_dice
from station.ui.wizard.spotter import Spotter

SCENE = Scene.overhead(size=(960, 720))


@cache
def jacket():
    """Its badges look like dice, but show no value."""
    picture = np.full((480, 640, 3), (150, 160, 170), np.uint8)
    cv2.rectangle(picture, (170, 130), (470, 480), (90, 50, 30), -1)
    for y in (190, 290, 390):
        cv2.rectangle(picture, (300, y), (340, y + 40), (225, 230, 230), -1)
        cv2.putText(picture, "ab", (303, y + 28), cv2.FONT_HERSHEY_SIMPLEX, 0.9, (20, 20, 20), 2)
    return cv2.GaussianBlur(picture, (0, 0), 1)


@cache
def empty():
    return SCENE.picture()


@cache
def rig():
    return calibrate(empty(), SCENE.box.size_mm, SCENE.fov_deg)


def shows(user, words):
    until(user, words)
    assert not list(flaws(user.loop.canvas))


def test_from_the_wrong_camera_to_the_first_roll_in_six_presses(home):
    table = SimulatedCamera(SCENE, seed=1, fps=12)

    def throw():
        thrown = table.player.roll("d12", 1)
        until(user, lambda: not table.busy)
        return thrown

    table.player.roll("d12", 1)
    table.skip(10)
    with laptop(home, {LID: jacket, DESK: lambda: table.read().image}) as user:
        shows(user, "Welcome")
        user.press(CONFIRM)
        shows(user, "This camera sees the dice")
        assert "Lid Camera No dice in view" in text(user)
        user.press(CONFIRM)
        until(user, lambda: user.top.sight.rig)
        user.press(CONFIRM)
        throws = user.top
        for taken in (1, 2, 3):
            until(user, lambda taken=taken: len(throws.taken) == taken)
            throw()
        shows(user, "Sureness")
        table.player.collect()
        until(user, lambda: not table.busy)
        user.press(CONFIRM)
        user.choose("Twelvz Up", "Start")
        table.player.wait(1)
        thrown = throw()
        until(user, lambda: user.session.sheet.moves)
        assert user.session.sheet.moves[0].item.move.dice == thrown.values
        assert user.pressed == 6
    assert load_settings().camera.source == DESK.identity and (home / "rig.json").exists()


def test_a_jacket_gets_no_ticks_and_is_shown_how_to_hold_a_camera(home):
    assert len(Spotter().look(jacket()).dice) and not shows_dice(jacket())
    with laptop(home, {LID: jacket}) as user:
        until(user, "Welcome")
        user.press(CONFIRM)
        until(user, "Lid Camera")
        user.press(CONFIRM)
        shows(user, "No dice are in view")
        assert "30 cm" in user.words and "Light" not in user.words and user.labels[CONFIRM] == "Go on anyway"


def test_each_camera_keeps_its_rig_and_none_stands_in_for_another(home):
    home.mkdir()
    rig().save(home / "rig.json")
    before, views = (home / "rig.json").read_bytes(), {DESK: empty, LID: jacket}
    with laptop(home, views) as user:
        until(user, lambda: user.app.feed.frame)
        user.choose("Settings", "Camera")
        until(user, "Lid Camera")
        user.tap("Lid Camera")
        until(user, lambda: user.top.title == "Aim the camera" and not user.app.rig)
        user.app.use_rig(rig().resized((640, 480)))
    assert (home / "rig.json").read_bytes() == before
    with laptop(home, views, SILENT.changed({"camera.source": load_settings().camera.source})) as user:
        until(user, lambda: user.app.rig.lens.size == (640, 480))
        del views[LID]
        until(user, "USB camera lid-camera was not found")


def test_a_numbered_camera_is_not_swapped_for_the_one_that_takes_its_number(home):
    views = {DESK: empty, LID: jacket}
    with laptop(home, views) as user:
        until(user, lambda: user.app.feed.frame)
        del views[DESK]
        until(user, "desk-cam-c920 was not found")
        views[DESK] = empty
        until(user, lambda: not user.app.feed.trouble)
        assert user.app.cameras.identity == DESK.identity


def test_a_picture_of_another_shape_offers_the_set_up(home):
    home.mkdir()
    rig().save(home / "rig.json")
    views = {DESK: empty}
    with laptop(home, views) as user:
        user.start()
        until(user, lambda: user.app.feed.view)
        views[DESK] = lambda: empty()[:540]
        shows(user, "another shape")
        assert "rig" not in user.words
        user.choose("Set it up")
        assert user.top.title == "Set-up"
        until(user, lambda: not user.app.feed.trouble, 10)  # or its pictures would come only every few seconds


def test_with_no_camera_a_phone_is_offered_and_nothing_listens_until_somebody_agrees(home):
    def listening():
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", user.app.settings.camera.port))

    views = {}
    with laptop(home, views) as user:
        until(user, "Welcome")
        user.press(CONFIRM)
        until(user, "A phone")
        user.press(CONFIRM)
        assert "will listen" in text(user) and not listening()
        user.press(DOWN, CONFIRM)
        shows(user, "visit this website")
        assert "No camera was found" not in text(user)
        assert listening() and "mobile data" in text(user) and CONFIRM not in user.labels
        views[LID] = jacket
        user.press(UNDO)
        until(user, "Lid Camera")
        user.tap("Lid Camera")
        assert not listening()


@pytest.fixture
def propped(home):
    home.mkdir()
    rig().save(home / "rig.json")
    with laptop(home, {}, SILENT.changed({"camera.source": "phone"})) as user:
        until(user, "scan the code")
        with Sender(user.app.cameras.server.url) as phone:
            until(user, lambda: phone.send_picture(empty()) and "The phone is connected" in text(user))
            user.press(CONFIRM)
            yield user, phone


def test_a_phone_that_is_turned_is_noticed_and_may_be_turned_back(propped):
    user, phone = propped
    assert phone.send_picture(empty()).json()["fixed"] and not user.app.stack.covered
    assert phone.send_picture(empty()[::-1, ::-1], 180).json()["turned"]
    shows(user, "The phone has been turned")
    phone.send_picture(empty())
    user.step()
    assert not user.app.stack.covered
