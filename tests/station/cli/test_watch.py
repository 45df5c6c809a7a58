import json

import pytest

from hardware.footage import Recorder
from hardware.simulator import Scene, SimulatedCamera
from vision.training.tables import true_rig

SCENE = Scene.overhead(height_mm=360, size=(960, 720))


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    """A die is thrown and slid, and then thrown and snatched."""
    folder, camera = tmp_path_factory.mktemp("filmed"), SimulatedCamera(SCENE, fps=8)
    rest = camera.player.roll("d6", 1, values=[5]).t
    camera.player.slide()
    camera.player.roll("d6", 1, twist="snatch")
    recorder = Recorder(folder / "play.mp4", {})
    while camera.busy:
        recorder.add_frame(camera.read())
    recorder.close()
    true_rig(SCENE).save(folder / "rig.json")
    return folder / "play.mp4", folder / "rig.json", rest


def test_one_line_for_each_throw_or_question(command, filmed):
    video, rig, rest = filmed
    status, out, err = command("watch", video, "--die", "d6", "--expect", 1, "--rig", rig, "--json")
    throw, question = map(json.loads, out.splitlines())
    assert (status, err) == (0, "")
    assert (throw["verdict"], throw["missing"], [die["value"] for die in throw["dice"]]) == ("ok", 0, [5])
    assert 0 < throw["t"] - rest < 0.6
    assert "picked up" in question["question"] and "verdict" not in question


def test_without_a_rig_and_for_people(command, filmed):
    status, out, _ = command("watch", filmed[0], "--die", "D6", "--expect", 1)
    assert status == 0 and out.split()[1:4] == ["s", "ok:", "5"]


def test_a_rig_from_another_camera_is_named(command, filmed, tmp_path):
    true_rig(Scene.overhead(size=(640, 360))).save(tmp_path / "other.json")
    status, out, err = command("watch", filmed[0], "--die", "d6", "--expect", 1, "--rig", tmp_path / "other.json")
    assert (status, out) == (2, "") and "play.mp4: the rig is for another camera" in err


def test_what_is_not_a_video_is_named(command, filmed):
    status, out, err = command("watch", filmed[1], "--die", "d6", "--expect", 1, "--json")
    assert (status, out) == (2, "") and "rig.json: not a video" in err
