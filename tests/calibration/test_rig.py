import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from calibration import Lens, Rig, RigError

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "rig-1.json"
VERSION_2 = VERSION_1.with_name("rig-2.json")
VERSION_3 = VERSION_1.with_name("rig-3.json")


def saved_again(path, folder):
    """What a rig's file holds before and after it is opened and saved."""
    Rig.load(path).save(folder / "saved.json")
    stored, saved = (json.loads(each.read_text()) for each in (path, folder / "saved.json"))
    assert saved.pop("rotation") == pytest.approx(stored.pop("rotation"))
    return stored, saved


@given(st.floats(30, 110), st.floats(-0.2, 0.1), st.floats(0, 1639), st.floats(0, 1231), st.floats(0.9, 1.5))
def test_a_pixels_ray_leads_back_to_it(fov_deg, distortion, x, y, aspect):
    lens = replace(Lens.from_fov((1640, 1232), fov_deg, distortion), aspect=aspect)
    assert lens.project(lens.rays((x, y))) == pytest.approx((x, y), abs=1e-4)


def test_box_points_and_pixels_agree_with_the_renderer(scene, rig):
    point = np.array([120.0, -80, 16])
    pixel = scene.view.project(point)
    assert rig.to_pixels(point, rig.pose) == pytest.approx(pixel, abs=1)
    assert rig.to_box(pixel, rig.pose, height_mm=16) == pytest.approx(point[:2], abs=1)
    assert rig.inside_mm([(120, -80), (160, 0)]) == pytest.approx((32.5, -7.5), abs=1)


def test_motion_between_poses(rig):
    assert rig.pose.moved(30, 40, -70).motion_from(rig.pose) == pytest.approx((50, -70))


def test_a_version_1_rig_opens_whole_and_is_saved_as_version_3(tmp_path):
    rig = Rig.load(VERSION_1)
    assert rig.lens == Lens((1640, 1232), 1359.3, -0.02)
    assert (rig.box_mm, rig.die_mm, rig.wall_mm, rig.rim_mm) == ((305, 229), 16, 35, 6)
    assert (rig.felt, rig.fov_doubt_deg, rig.fixed) == ((70, 120, 40), 0.5, False)
    assert rig.pose.to_camera((0, 0, 0)) == pytest.approx((4, -6, 480))
    assert rig.pose.tilt_deg == pytest.approx(2.4, abs=0.1)
    stored, saved = saved_again(VERSION_1, tmp_path)
    assert saved.items() >= (stored | {"version": 3, "shape": "box"}).items()
    assert Rig.load(tmp_path / "saved.json").corners == pytest.approx(rig.corners)


@pytest.mark.parametrize("shape", ["tray", "none"])
def test_a_version_2_rig_opens_whole_and_is_saved_as_version_3(tmp_path, shape):
    stored = json.loads(VERSION_2.read_text()) | {"shape": shape}
    (path := tmp_path / "rig.json").write_text(json.dumps(stored))
    rig = Rig.load(path)
    assert (rig.shape, rig.flare_mm, rig.clarity, rig.tilt_doubt_deg) == (shape, 3, 0.9, 0.8)
    assert rig.inside_mm([(0, 70), (0, 80)]) == pytest.approx((8, -2))
    stored, saved = saved_again(path, tmp_path)
    assert [die[:5] for die in saved.pop("flat_dice")] == stored.pop("flat_dice")
    assert saved.items() >= (stored | {"version": 3}).items()


def test_the_cocked_dice_of_a_version_2_rig_are_not_taken_as_flat(tmp_path):
    stored = json.loads(VERSION_2.read_text())
    stored["flat_dice"][0][3] += 0.4
    (tmp_path / "rig.json").write_text(json.dumps(stored))
    assert [die.top.width for die in Rig.load(tmp_path / "rig.json").flat_dice] == [0.051]


def test_a_version_3_rig_opens_whole_and_is_saved_the_same(tmp_path):
    rig = Rig.load(VERSION_3)
    assert (rig.lens.aspect, rig.mirrored, rig.walls_seen[:2]) == (1.33, 4.5, (0.9, 0.2))
    assert rig.inside_mm((0, 90)) == pytest.approx(3)  # a die has counted at 85, beyond the outline
    stored, saved = saved_again(VERSION_3, tmp_path)
    assert saved == stored


@pytest.mark.parametrize(
    ("key", "value"), [("sides_seen", [1, 1]), ("aspect", 0), ("mirrored", "yes"), ("flat_dice", [[0, 0, 0.05, 0, 0]])]
)
def test_a_damaged_version_3_rig_is_refused_by_its_key(tmp_path, key, value):
    (tmp_path / "rig.json").write_text(json.dumps(json.loads(VERSION_3.read_text()) | {key: value}))
    with pytest.raises(RigError, match=f'rig.json: the rig is damaged: "{key}" must be'):
        Rig.load(tmp_path / "rig.json")


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("shape", "box"),
        ("outline_mm", [[0, 0], [90, 0]]),
        ("outline_mm", [[-50, -50], [0, 90], [50, -50]]),
        ("outline_mm", [[-50, -50], [90, 0], [20, 20], [0, 90]]),
        ("outline_mm", [[0, 0], [0, 0], [0, 0]]),
        ("outline_mm", [[0, 0], [90, 0], [0]]),
        ("outline_mm", [[90, 0], [-73, 53], [28, -86], [28, 86], [-73, -53]]),
        ("clarity", 2),
        ("tilt_doubt_deg", None),
        ("flat_dice", [[0, 0, 0.05, 0]]),
        ("flat_dice", [[0, 0, 0, 0, 0]]),
        ("flat_dice", [[0, 0, 0.05, 0, 0]] * 201),
    ],
)
def test_a_damaged_version_2_rig_is_refused_by_its_key(tmp_path, key, value):
    (tmp_path / "rig.json").write_text(json.dumps(json.loads(VERSION_2.read_text()) | {key: value}))
    with pytest.raises(RigError, match=f'rig.json: the rig is damaged: "{key}" must be'):
        Rig.load(tmp_path / "rig.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_rig_saved_by_a_windows_editor(tmp_path, encoding):
    (tmp_path / "rig.json").write_text(VERSION_1.read_text(), encoding, newline="\r\n")
    assert Rig.load(tmp_path / "rig.json").lens == Rig.load(VERSION_1).lens


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 4', "newer Dice Station"),
        ('"dice-station rig"', '"other"', "not a rig file"),
        ("1359.3", "NaN", '"focal_px" must be a number'),
        ("1359.3,", "1359.3", r"line \d+: damaged"),
        ("[305, 229]", "[305]", '"box_mm" must be 2 numbers'),
        ("false", "0", '"fixed" must be true or false'),
        ("480", "-480", "do not put the camera over the box"),
        pytest.param("false", "[" * 50_000, "not a rig file", id="nested"),
        pytest.param("false", " " * 200_000, "over 100 kB", id="huge"),
    ],
)
def test_a_damaged_rig_is_named_with_the_cause(tmp_path, old, new, cause):
    (tmp_path / "rig.json").write_text(VERSION_1.read_text().replace(old, new))
    with pytest.raises(RigError, match=f"rig.json: .*{cause}"):
        Rig.load(tmp_path / "rig.json")


def test_a_failed_save_keeps_the_old_rig(tmp_path, rig, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "rig.json"
    path.write_text("old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match=r"No space.*rig\.json"):
        rig.save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
