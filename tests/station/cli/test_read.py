import json

import cv2
import pytest
from support.stills import RIG, photo, throw

from station.storage.taught import taught_names


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    RIG.save("rig.json")
    cv2.imwrite("a.jpg", photo(throw("d6", "open", "open", values=[2, 6])))
    return tmp_path


def lines(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_json_keeps_the_contract(command):
    outcome = command("read", "./a.jpg", "--die", "D6", "--expect", 3, "--rig", "rig.json", "--json")
    (line,) = lines(outcome)
    assert (outcome.status, line["image"], line["verdict"], line["missing"]) == (0, "./a.jpg", "reroll", 1)
    assert sorted(die["value"] for die in line["dice"]) == [2, 6]
    assert {"status", "x", "y", "confidence"} < line["dice"][0].keys()
    assert line["ms"] > 0


def test_a_bad_file_gets_its_line_and_the_rest_are_read(command, folder):
    (folder / "text.jpg").write_text("hello")
    cv2.imwrite("small.jpg", photo()[:300])
    outcome = command(
        "read", "text.jpg", "gone.jpg", "small.jpg", "a.jpg", "--die", "d6", "--rig", "rig.json", "--json"
    )
    assert outcome.status == 2
    for line, cause in zip(lines(outcome), ["not a picture", "No such file", "another camera"], strict=False):
        assert line["error"].startswith(line["image"])
        assert cause in line["error"]
        assert line["error"] in outcome.err
    assert lines(outcome)[3]["verdict"] == "ok"


def test_annotations_overwrite_neither_the_pictures_nor_each_other(command, folder):
    before = (folder / "a.jpg").read_bytes()
    assert "a.jpg  ok: " in command("read", "a.jpg", "a.jpg", "--die", "d6", "--annotate", ".").out
    assert sorted(path.name for path in folder.glob("*.jpg")) == ["a-read-2.jpg", "a-read.jpg", "a.jpg"]
    assert (folder / "a.jpg").read_bytes() == before
    assert cv2.absdiff(cv2.imread("a.jpg"), cv2.imread("a-read.jpg")).max() > 100


def test_teaches_from_pictures_and_reads_by_name(command, folder):
    (folder / "shots").mkdir()
    for value in range(1, 7):
        cv2.imwrite(f"shots/{7 - value}-a.png", photo(throw("d6", "open", seed=value, values=[value])))
    teach = "teach", "Gran's dice", "--die", "d6", "--from", "shots", "--rig", "rig.json"
    assert command(*teach).status == 0
    assert taught_names() == ["gran's dice"]
    (line,) = lines(command("read", "a.jpg", "--die", "d6", "--taught", "GRAN'S DICE", "--json"))
    assert sorted(die["value"] for die in line["dice"]) == [1, 5]
    assert "--replace" in command(*teach).err
    status, _, err = command("read", "a.jpg", "--die", "d12", "--taught", "Gran's dice")
    assert (status, "is a d6, not a d12" in err) == (2, True)


def test_teaches_from_a_camera(command, monkeypatch):
    class Camera:
        shown = iter([1, 1, 1, 1, 2, 2, 2, 2, *[value for value in range(3, 7) for _ in range(3)]])

        def read(self):
            return type("Frame", (), {"image": photo(throw("d6", "open", values=[next(self.shown)]))})

        def close(self):
            pass

    monkeypatch.setattr("hardware.camera.open_camera", lambda *_: Camera())
    monkeypatch.setattr("typer.prompt", lambda *_, **__: 0)
    outcome = command("teach", "white", "--die", "d6", "--rig", "rig.json")
    assert "already taught as the 2" in outcome.out
    assert (outcome.status, taught_names()) == (0, ["white"])


@pytest.mark.parametrize(("name", "cause"), [("blue", "no die has been taught"), ("../rig", "name is up to 40")])
def test_a_taught_name_must_be_known_and_plain(command, name, cause):
    outcome = command("read", "a.jpg", "--die", "d6", "--taught", name)
    assert outcome.status == 2
    assert cause in outcome.err
