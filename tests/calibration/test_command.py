import json

import cv2
import numpy as np
import pytest
from support.trays import HEXAGON, outline_error_mm, thrown

from calibration import Rig


@pytest.fixture
def run(command, empty, tmp_path):
    cv2.imwrite(str(tmp_path / "empty.jpg"), empty)
    return lambda *more: command("calibrate", "--from", tmp_path / "empty.jpg", "--out", tmp_path / "rig.json", *more)


@pytest.fixture
def from_throws(command, tmp_path):
    def run(pictures, *more):
        for number, picture in enumerate(pictures):
            cv2.imwrite(str(tmp_path / f"{number}.jpg"), picture)
            more += ("--from", tmp_path / f"{number}.jpg")
        return command("calibrate", "--out", tmp_path / "rig.json", *more)

    return run


def test_a_throw_and_an_empty_tray_make_a_rig_with_nothing_measured(from_throws, tmp_path):
    status, out, _ = from_throws([HEXAGON.picture(), thrown(HEXAGON)[0]])
    rig = Rig.load(tmp_path / "rig.json")
    assert (status, rig.shape) == (0, "tray") and "Tray    6 corners" in out
    assert outline_error_mm(HEXAGON, rig, rig.pose) < 8


def test_a_bare_table_needs_no_tray_to_be_said(from_throws):
    pictures = [thrown(HEXAGON.with_box(wall_mm=0))[0]]
    status, _, err = from_throws(pictures)
    assert status == 2 and "or use --no-tray" in err
    facts = json.loads(from_throws(pictures, "--no-tray", "--die-mm", 80, "--json").out)
    assert (facts["shape"], facts["height_mm"]) == ("none", pytest.approx(5 * 270, rel=0.2))


def test_it_writes_a_rig_and_says_what_it_found(run, tmp_path):
    status, out, _ = run("--box", "229 X 305 mm", "--fov", 62.2, "--die-mm", 19)
    rig = Rig.load(tmp_path / "rig.json")
    assert status == 0
    assert (rig.lens.fov_deg, rig.die_mm) == pytest.approx((62.2, 19))
    assert "305 x 229 mm" in out
    assert json.loads((tmp_path / "rig.json").read_text())["version"] == 3
    assert "Advice  The dice look small" in out


def test_an_estimated_field_of_view_comes_with_its_doubt(run, scene, tmp_path):
    cv2.imwrite(str(tmp_path / "empty.jpg"), scene.seen_from((0, 0, 470)).photo())
    facts = json.loads(run("--json").out)
    assert facts["fov_deg"] == pytest.approx(62.2, abs=2 * facts["fov_doubt_deg"])
    assert "Give --fov or --height" in facts["advice"][0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--box", "305"), "--box must be two lengths"),
        (("--box", "12x9"), "from 50 to 2000 mm, not 12"),
        (("--fov", "nan"), "the field of view must be from 10 to 140"),
        (("--die-mm", "0"), "the die must be from 4 to 100"),
        (("--fov", "62", "--height", "400"), "not both"),
        (("--box", "305x229", "--no-tray"), "for one picture of an empty box"),
        (("--corners", "1,2 3,4 5,9", "--no-tray"), "give --corners or --no-tray"),
        (("--corners", "1,2 3,4"), "--corners must be three or more points"),
    ],
)
def test_bad_options_are_named(run, tmp_path, arguments, cause):
    status, _, err = run(*arguments)
    assert status == 2
    assert cause in err
    assert not (tmp_path / "rig.json").exists()


def test_a_picture_with_no_box_leaves_the_old_rig(run, tmp_path):
    cv2.imwrite(str(tmp_path / "empty.jpg"), np.zeros((480, 640, 3), np.uint8))
    (tmp_path / "rig.json").write_text("old")
    status, _, err = run()
    assert (status, (tmp_path / "rig.json").read_text()) == (2, "old")
    assert "empty.jpg: no box found" in err


def test_the_picture_is_never_overwritten(run, tmp_path):
    assert "would overwrite the picture" in run("--out", tmp_path / "empty.jpg").err
