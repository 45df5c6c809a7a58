"""What becomes of the pictures that a phone posts."""

import pytest
from support.cameras import jpeg

from hardware.camera import CameraFault, phone


@pytest.fixture
def inbox(monkeypatch):
    monkeypatch.setattr(phone, "SILENT_S", 0)
    inbox = phone.Phone(lambda: inbox.now)
    inbox.now = 0.0
    inbox.put(jpeg(), 0)
    return inbox


def post(inbox, after=0.05, angle=0, size=(64, 48)):
    inbox.now += after
    inbox.put(jpeg(size), angle)


def test_only_the_newest_picture_is_kept(inbox):
    post(inbox)
    post(inbox, size=(32, 24))
    frame = inbox.capture()
    assert (frame.image.shape, frame.t) == ((24, 32, 3), 0.1)
    with pytest.raises(CameraFault, match="Unlock it"):
        inbox.capture()


def test_a_picture_that_was_held_up_is_not_taken_for_the_present(inbox):
    post(inbox)
    post(inbox, after=3)
    with pytest.raises(CameraFault):
        inbox.capture()
    post(inbox, after=3)
    assert inbox.capture().t == inbox.now


def test_a_phone_may_be_turned_only_while_it_is_aimed(inbox):
    post(inbox, angle=90)
    inbox.fixed = True
    post(inbox, angle=270)
    with pytest.raises(CameraFault, match="has been turned"):
        inbox.capture()
    post(inbox, angle=90)
    assert inbox.capture() and not inbox.turned
