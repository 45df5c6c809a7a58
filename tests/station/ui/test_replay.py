"""Recorded presses against throws that stand in for the video's."""

from dataclasses import replace

import pytest
from support.app import running_app, seen

from hardware.footage import FootageEvent
from station.play.observations import ExpectedRoll, OpenQuestion
from station.ui.replay import FootageReplay

CHANCE = {"verb": "write", "entry": {"type": "filled", "box": "chance"}}
UNDO = {"verb": "write", "entry": {"type": "undone"}}
NEXT, DISMISS = {"verb": "next"}, {"verb": "dismiss"}


class Script:
    """Footage whose frames are the news that they would bring. Each item comes ten seconds after the last."""

    def __init__(self, items):
        self._items = [_timed(item, 10.0 * at) for at, item in enumerate(items)]

    def events(self):
        return [item for item in self._items if isinstance(item, FootageEvent)]

    def __iter__(self):
        return iter(self._items)


class Sighted:
    def __init__(self, news, t):
        self.news, self.t = news, t


def _timed(item, t):
    if isinstance(item, dict):
        return FootageEvent(t, item)
    return Sighted(
        replace(item, seen=replace(item.seen, t=t)) if isinstance(item, OpenQuestion) else replace(item, t=t), t
    )


def throw(*values, **how):
    return seen(ExpectedRoll("d6" if len(values) > 1 else "d12", len(values)), *values, **how)


def count(*dice, **more):
    return {"verb": "count", "dice": list(dice)} | more


def replayed(game, version, *items):
    """Each player's rolls."""
    with running_app(size=None) as user:
        user.app.feed.take = lambda item: user.app.feed.news.append(item.news)
        user.start(game, ("Ann", "Bo"))
        (sheet,) = FootageReplay(user.app, version).run(Script(items))
    rolls = [move.item.move for move in sheet.moves if hasattr(move.item.move, "dice")]
    return [[sum(roll.dice) for roll in rolls if roll.player == name] for name in ("Ann", "Bo")]


TURN = throw(1, 1, 1, 1, 1), throw(1, 1, 1, 1, 2, kept=(0,)), throw(1, 1, 1, 1, 3, kept=(0,))
BY_PRESS = {"verb": "confirm-turns"}


@pytest.mark.parametrize("version", [1, 2])
def test_a_recorded_box_goes_to_the_earliest_turn_that_lacks_one(version):
    late = throw(6, 6, 6, 6, 1), throw(6, 6, 6, 6, 2, kept=(0,)), CHANCE, throw(6, 6, 6, 6, 3, kept=(0,)), CHANCE
    assert replayed("yardzee", version, *TURN, *late) == [[5, 6, 7], [25, 26, 27]]


def test_a_press_that_comes_before_its_turn_has_ended_is_not_lost():
    assert replayed("twelvz-up", 1, BY_PRESS, throw(1), NEXT, throw(2), throw(3)) == [[1, 2], [3]]


def test_an_answer_is_waited_for_however_many_throws_come_first():
    throws = throw(9, status="unsure"), *map(throw, (1, 2, 3, 4, 5))
    assert replayed("twelvz-up", 2, *throws, count(6, about=0)) == [[6, 1, 4, 5], [2, 3]]


def test_an_answer_does_not_go_to_a_question_that_the_table_was_never_asked():
    throws = throw(9, status="unsure"), throw(3, status="unsure")
    assert replayed("twelvz-up", 2, *throws, count(8, about=10)) == [[9, 8], []]


@pytest.mark.parametrize(("answer", "rolls"), [(count(6, 6, 6, 6, 2), [26]), (DISMISS, [])])
def test_in_version_1_the_table_said_whether_the_last_early_throw_counted(answer, rolls):
    early = throw(6, 6, 6, 6, 1), throw(6, 6, 6, 6, 2)
    assert replayed("yardzee", 1, *TURN, *early, CHANCE, answer) == [[5, 6, 7], rolls]


@pytest.mark.parametrize(
    "presses", [({"verb": "pause"}, {"verb": "resume"}), (UNDO, {**UNDO, "entry": {"type": "redone"}})]
)
def test_in_version_1_a_pause_or_an_undo_set_an_open_question_aside(presses):
    assert replayed("twelvz-up", 1, throw(4), throw(9, status="unsure"), *presses, throw(2)) == [[4, 2], []]


def test_a_recorded_fourth_roll_leaves_the_third_standing():
    assert replayed("yardzee", 1, *TURN, throw(1, 1, 1, 1, 6, kept=(0,)), CHANCE) == [[5, 6, 7], []]


SEATED = throw(1, side=0), throw(2, side=0), throw(3, side=180), throw(4, side=180)


@pytest.mark.parametrize("version", [0, 1, 2])
def test_with_no_answer_a_throw_from_another_side_counts_as_due(version):
    assert replayed("twelvz-up", version, *SEATED, throw(5, side=180)) == [[1, 2, 5], [3, 4]]


def test_and_at_once_so_that_a_recorded_undo_takes_back_that_throw():
    assert replayed("twelvz-up", 2, *SEATED, throw(5, side=180), UNDO) == [[1, 2], [3, 4]]


def test_a_recorded_answer_about_who_threw_is_waited_for():
    throws = throw(5, side=180), throw(6, side=0)
    assert replayed("twelvz-up", 2, *SEATED, *throws, DISMISS | {"about": 40}) == [[1, 2, 6], [3, 4]]


def test_as_is_a_recorded_end_of_the_turn():
    first, second = throw(1, 1, 1, 1, 1, side=0), throw(2, 2, 2, 2, 2, side=180)
    stop = {"verb": "write", "entry": {"type": "stopped", "target": 7}, "about": 50}
    box = {"verb": "write", "entry": {"type": "filled", "box": "ones"}}
    assert replayed("yardzee", 2, first, CHANCE, second, CHANCE, first, second, stop, box) == [[5, 5], [10, 10]]
