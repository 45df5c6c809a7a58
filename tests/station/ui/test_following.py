"""The follower and the session together: dice that stand, dice that are owed, and gaps in what the camera sees."""

import time
from dataclasses import replace
from itertools import count

import cv2
import numpy as np
import pytest
from support.app import CONFIRM, felt, running_app
from support.event import eventually
from support.filmed import filmed

from hardware.camera import CameraInfo, Frame
from station.journal import Filled, Rolled
from station.play.freeze import Freeze
from station.play.observations import CameraNews
from station.play.offers import answers
from station.ui.launch import CameraSource
from vision.follow import Notice


@pytest.fixture
def film():
    with filmed() as film:
        yield film


def begin(film, game):
    film.user.start(game, ("Ann", "Bo"))
    film.watch()
    return film.user


def counted(user):
    return [sorted(move.item.move.dice) for move in user.session.sheet.moves if hasattr(move.item.move, "dice")]


def test_a_late_box_gives_the_next_player_his_own_dice(film):
    user = begin(film, "yardzee")
    film.roll(5, 4, 1, 2, 2)
    film.roll(3, 3, 1, keep=(5, 4))
    film.roll(2, keep=(5, 4, 3, 3))
    film.roll(6, 6, 6, 2, 3)
    film.roll(6, 6, keep=(6, 6, 6))
    user.app.write(Filled(box="chance"))
    assert counted(user)[3:] == [[2, 3, 6, 6, 6], [6] * 5] and user.session.kept == (6, 6, 6)


def test_a_throw_among_the_third_rolls_dice_is_a_fourth_roll(film):
    user = begin(film, "yardzee")
    film.roll(5, 4, 1, 2, 2)
    film.roll(3, 3, 1, keep=(5, 4))
    film.roll(2, keep=(5, 4, 3, 3))
    film.roll(6, keep=(5, 4, 3, 2))
    assert "No fourth roll" in user.words and not user.session.backlog


@pytest.mark.parametrize("interruption", ["pause", "power cut"])
def test_only_the_cocked_die_is_thrown_again_after_an_interruption(interruption):
    def throw_it_again(film):
        film.user.app.do("resume")
        film.watch(1)
        film.player.roll_again([6])
        film.watch()
        assert counted(film.user) == [[1, 2, 3, 4, 6], [4, 5, 5, 6, 6]] and film.user.session.kept == (4,)

    with filmed() as film:
        user = begin(film, "yardzee")
        film.roll(6, 1, 2, 3, 4)
        film.roll(5, 5, 6, 5, keep=(4,), foul="cocked", seconds=1)
        user.app.do("pause")
        film.watch()
        if interruption == "pause":
            throw_it_again(film)
            return
    with filmed(film.camera) as film:
        film.user.app.take_up(film.user.app.journal.unfinished(), resumed=True)
        throw_it_again(film)


def test_a_doubted_throw_that_is_rolled_again_leaves_no_die_standing(film, monkeypatch):
    user = begin(film, "yardzee")
    with monkeypatch.context() as doubting:
        doubting.setattr("vision.follow.explain.SURE", 1.0)
        film.roll(6, 6, 6, 1, 2, seconds=1, twist="corner")
    assert user.session.question.kind == "handled"
    user.choose("Roll again")
    film.roll(6, 6, keep=(6, 6, 6), seconds=1)
    assert not counted(user) and user.session.question.kind == "rethrown"


def test_a_lost_die_does_not_lose_the_keepers_that_are_out_of_sight(film):
    user = begin(film, "yardzee")
    film.roll(4, 4, 1, 2, 3)
    film.roll(5, 6, 1, keep=(4, 4), keeping="away", foul="dropped", seconds=1.5)
    user.app.do("again")
    film.player.roll_again([2])
    film.watch(1.5)
    on_offer = [sorted(answer.dice) for answer in answers(user.session)]
    assert [2, 4, 4, 5, 6] in (*on_offer, counted(user)[-1])


def test_news_of_a_moved_camera_does_not_deny_the_roll(film, monkeypatch):
    user = begin(film, "twelvz-up")
    monkeypatch.setattr("vision.follow.box.BoxFollower.learn", lambda *_: [Notice(0, "camera-moved", "")])
    film.roll(7)
    assert "7 counted" in user.words and "The camera has moved" in user.words and "Nothing" not in user.words


def test_news_of_a_moved_camera_is_told_over_a_question(user):
    user.start()
    user.throw(9, status="unsure")
    user.see(CameraNews("The camera has moved."))
    assert "The camera has moved." in user.words and user.session.question


def smaller(frame):
    return replace(frame, image=cv2.resize(frame.image, None, fx=0.75, fy=0.75, interpolation=cv2.INTER_AREA))


@pytest.mark.parametrize("after_the_gap", [lambda frame: frame, smaller], ids=["dropped", "and a new size"])
def test_a_throw_made_in_a_gap_is_asked_about_and_keeps_its_place(film, after_the_gap):
    user = begin(film, "twelvz-up")
    film.roll(7)
    film.player.roll("d12", 1, values=[10])
    film.miss()
    film.watch(1, after_the_gap)
    film.player.roll("d12", 1, values=[1])
    film.watch(0.5, after_the_gap)
    assert counted(user) == [[7]] and "while I could not see" in user.words
    user.press(CONFIRM)
    assert counted(user) == [[7], [10], [1]]


def test_a_throw_that_ends_as_the_picture_changes_size_is_not_lost(film):
    user = begin(film, "twelvz-up")
    rest = film.player.roll("d12", 1, values=[10]).t
    film.watch(0.5, lambda frame: smaller(frame) if frame.t > rest - 0.05 else frame)
    assert user.session.question.options == ((10,),)


def test_a_gap_that_hid_a_throw_among_keepers_knows_them(film):
    user = begin(film, "yardzee")
    film.roll(4, 4, 1, 2, 3)
    film.player.roll("d6", 5, (4, 4), (6, 6, 5))
    film.miss()
    film.watch(1)
    user.press(CONFIRM)
    assert counted(user)[-1] == [4, 4, 5, 6, 6] and user.session.kept == (4, 4)


def test_a_throw_that_came_and_went_in_a_gap_is_asked_for(film):
    user = begin(film, "twelvz-up")
    film.roll(7)
    film.player.roll("d12", 1, values=[10])
    film.player.collect()
    film.miss()
    film.roll(1)
    user.choose("Yes, enter it")
    user.type("10")
    user.press(CONFIRM)
    assert counted(user) == [[7], [10], [1]]


def test_a_gap_in_which_nothing_happened_brings_no_question(film):
    user = begin(film, "twelvz-up")
    film.roll(7)
    film.player.wait(5)
    film.miss()
    film.watch(1, smaller)
    assert counted(user) == [[7]] and not user.session.question


def test_a_roll_entered_by_hand_during_a_gap_is_not_asked_about_again(film):
    user = begin(film, "twelvz-up")
    film.player.roll("d12", 1, values=[10])
    film.miss()
    user.app.write(Rolled(dice=(10,)))
    film.watch(1)
    assert counted(user) == [[10]] and not user.session.question


def test_dice_that_changed_during_a_pause_count_only_if_the_table_says_so(film):
    user = begin(film, "twelvz-up")
    user.app.do("pause")
    film.roll(12)
    user.app.do("resume")
    film.watch(1)
    assert answers(user.session)[0].kind == "dismiss" and "during the pause" in user.words
    film.roll(3)
    assert counted(user) == [[3]]


def test_five_dice_that_were_set_down_are_asked_about_with_no_first(film):
    user = begin(film, "yardzee")
    film.roll(4, 4, 1, 2, 3)
    film.player.place("d6", (6, 6, 6, 6, 5))
    film.watch(1)
    assert [(each.kind, sorted(each.dice)) for each in answers(user.session)[:2]] == [
        ("dismiss", []),
        ("count", [5, 6, 6, 6, 6]),
    ]
    assert sorted(user.expected.held) == [1, 2, 3, 4, 4]


def test_the_box_asks_about_a_die_that_was_turned_since_the_roll(film):
    user = begin(film, "yardzee")
    film.roll(4, 4, 1, 2, 3)
    film.player.turn_over()
    film.watch(1)
    user.app.write(Filled(box="chance"))
    lying = sorted(die.value for die in film.player.showing)
    assert [sorted(dice) for dice in user.session.question.options] == [[1, 2, 3, 4, 4], lying]


class Stuck:
    """A live camera that sends one picture again and again, ten to the second of its own clock."""

    info = CameraInfo("stuck", (480, 360))

    def __init__(self):
        self.frames = (Frame(felt(), n / 10) for n in count())

    def read(self):
        time.sleep(0.001)
        return next(self.frames)

    def adjust(self):
        pass

    def close(self):
        pass


def test_a_frozen_picture_is_reported():
    with running_app(source=CameraSource(Stuck())) as user:
        user.loop._set_up_offered = True
        user.app.feed.start(lambda: None)
        eventually(lambda: user.app.feed.t > 6)
        user.step()
        assert "seems frozen" in user.words


def frozen_during(repeats_s, compressed):
    """For each stretch in which a picture repeats, whether it was reported."""
    freeze, t, reported = Freeze(), 0.0, []
    for shade, seconds in enumerate(repeats_s):
        for _ in range(seconds * 10):
            freeze.see(Frame(np.full((16, 16, 3), shade, np.uint8), t := t + 0.1), compressed)
        reported.append(freeze.frozen)
    return reported


def test_a_still_table_may_repeat_on_a_compressed_stream():
    assert frozen_during([10, 10, 25], compressed=True) == [False, False, True]


def test_a_camera_that_is_known_to_repeat_is_given_longer():
    assert frozen_during([3, 5, 9, 40], compressed=False) == [False, False, False, True]
