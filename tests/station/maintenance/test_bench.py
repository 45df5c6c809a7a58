import json

import cv2
import pytest
from PIL import Image
from support.stills import photo, throw

from station.maintenance.bench.score import wilson
from station.maintenance.bench.trial import LabelledDie, Trial, mark, pairs
from vision.reading import Reading, SeenDie


def reading(verdict, *dice):
    return Reading(
        verdict, tuple(SeenDie(value, status, 100 * at, 0, 1, 50) for at, (value, status) in enumerate(dice))
    )


FAIR = Trial("fair", None, "d6", 2, (2, 5))
FOUL = Trial("foul", None, "d6", 2, None, (LabelledDie(2, "ok", 0, 0), LabelledDie(5, "cocked", 100, 0, 20)))


@pytest.mark.parametrize(
    ("trial", "read", "outcome"),
    [
        (FAIR, reading("ok", (5, "ok"), (2, "ok")), "right"),
        (FAIR, reading("ok", (5, "ok"), (3, "ok")), "silently wrong"),
        (FAIR, reading("unsure", (5, "ok"), (2, "unsure")), "asked"),
        (FAIR, reading("reroll", (5, "ok")), "needless re-roll"),
        (FOUL, reading("reroll", (2, "ok"), (5, "cocked")), "foul caught"),
        (FOUL, reading("reroll", (2, "cocked"), (5, "ok")), "wrong die blamed"),
        (FOUL, reading("reroll", (2, "cocked"), (5, "cocked")), "wrong die blamed"),
        (FOUL, reading("unsure", (2, "ok"), (5, "unsure")), "foul asked"),
        (FOUL, reading("ok", (2, "ok"), (5, "ok")), "foul missed"),
    ],
)
def test_marks(trial, read, outcome):
    assert mark(trial, read) == outcome


def test_values_with_no_places_are_paired_as_well_as_they_can_be():
    assert pairs(FAIR, reading("ok", (5, "ok"), (3, "ok"))) == [(5, 5), (2, 3)]
    assert pairs(FAIR, reading("reroll", (5, "ok"))) == [(5, 5), (2, 0)]


def test_wilson_intervals():
    assert wilson(0, 100) == pytest.approx((0, 0.037), abs=1e-3)
    assert wilson(50, 100) == pytest.approx((0.404, 0.596), abs=1e-3)


@pytest.fixture
def labelled(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("a.jpg", photo(throw("d6", "open", "open", values=[2, 6])))
    return tmp_path / "labels.jsonl"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_labelled_folder(command, labelled, encoding):
    labels = [json.dumps({"image": "a.jpg", "die": "D6", "values": values}) for values in ([6, 2], [1, 2])]
    labelled.write_text("\r\n\r\n".join(labels), encoding)
    result = json.loads(command("bench", ".", "--json", "--misses", "misses").out)
    assert [result["outcomes"][name]["count"] for name in ("right", "silently wrong", "asked")] == [1, 1, 0]
    assert {"find dice", "judge bodies", "read faces"} < result["stage_ms"].keys()
    assert [path.name for path in labelled.parent.glob("misses/*")] == ["silently wrong a.jpg"]
    assert Image.open("confusion.png").width > 300


@pytest.mark.parametrize(
    ("line", "cause"),
    [("{", "Invalid JSON"), ('{"image": "a.jpg", "die": "d6", "values": [7]}', "1 to 6"), ('{"die": "d6"}', "image")],
)
def test_a_bad_label_is_named_by_its_line(command, labelled, line, cause):
    labelled.write_text("\n" + line)
    outcome = command("bench", ".")
    assert outcome.status == 2
    assert "labels.jsonl: line 2" in outcome.err
    assert cause in outcome.err


def test_the_simulator(command, tmp_path):
    outcome = command("bench", "--die", "d12", "--throws", 4, "--confusion", tmp_path / "c.png")
    assert outcome.status == 0
    assert all(words in outcome.out for words in ("d12, 4 throws", "silently wrong", "find box", "Peak memory"))
