import pytest
from support.app import CONFIRM, MENU, UNDO, UP
from support.builder import building

from hardware.simulator import Scene
from station.storage.taught import load_taught, taught_names
from vision.training.tables import true_rig

CLOSE = Scene.overhead(300, (960, 720))


@pytest.fixture
def teacher(home):
    with building(home, CLOSE, true_rig(CLOSE)) as builder:
        builder.choose("Settings", "Teach a die", "Teach a d6")
        builder.look()
        yield builder


def show(teacher, times):
    for _ in range(times):
        teacher.press(UP)
        teacher.look()
        teacher.press(CONFIRM)


def test_a_die_is_taught_named_and_put_to_use(teacher):
    for _ in range(24):  # a picture may be refused, and is then taken again
        show(teacher, teacher.top.title == "Teach a d6")
    assert teacher.top.title == "Every face is taught", teacher.text
    teacher.choose("Type a name")
    teacher.type("Ivory")
    teacher.press(CONFIRM)
    assert "is now the d6 in use" in teacher.text
    assert teacher.app.settings.play.taught_d6 == "ivory"
    assert sorted(load_taught("ivory").values) == sorted([1, 2, 3, 4, 5, 6] * 3)

    teacher.press(CONFIRM)
    teacher.choose("Teach a die", "The d6 in use")
    assert teacher.app.settings.play.taught_d6 == ""
    teacher.press(CONFIRM)
    assert teacher.app.settings.play.taught_d6 == "ivory"


def test_mistakes_are_refused_and_undone(teacher):
    teacher.press(CONFIRM)
    assert "I see no die" in teacher.text
    show(teacher, 3)
    teacher.look()
    teacher.press(CONFIRM)
    assert "already taught as the 1" in teacher.text
    teacher.press(UNDO)
    assert "Face 1 of 6" in teacher.text
    teacher.press(MENU)
    teacher.choose("Yes, stop")
    assert (teacher.top.title, taught_names()) == ("Teach a die", [])
