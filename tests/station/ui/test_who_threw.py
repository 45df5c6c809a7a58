"""The side that the arm came from tells when a throw is somebody else's."""

import random
from collections import Counter

import pytest
from support.app import CONFIRM, SILENT, UNDO, running_app, seen
from support.phones import Phone, scan, sharing_app

from station.games import RuleError
from station.journal import Filled, Opened, Reassigned, Redone, Sheet, Stopped
from station.play.commands import Command
from station.play.observations import ExpectedRoll, OpenQuestion
from station.play.offers import answers
from station.play.session import MatchSession

NAMES = ("Ann", "Bo", "Cy", "Di")
ANN, BO, CY, DI = SIDES = (0, 90, 180, 270)
OUTLIERS = 1 / 200  # of the sides that are seen, these are anywhere


def begin(user, game, sides=SIDES, **more):
    """Ann wins the roll-off."""
    user.start(game, NAMES, roll_off=True, **more)
    for value, side in zip((6, 2, 3, 4), sides, strict=True):
        user.throw(value, side=side)


def roll(user, side, *values):
    for value in values:
        user.throw(value, side=side)


def labels(user):
    return [answer.label for answer in answers(user.session)]


def due(user):
    return user.match.waiting.player, user.match.waiting.card.rolls


def test_a_die_passed_on_without_a_hold_takes_two_presses_and_even_a_1_loses_nothing(user):
    said = []
    begin(user, "pig")
    user.app.devices.say = said.append
    roll(user, ANN, 4, 5)
    roll(user, BO, 3, 1)
    roll(user, CY, 6)
    assert "Was that Bo's roll?" in user.words and "Was that Bo's roll?" in said[-1]
    assert labels(user) == ["Yes, Ann has stopped", "No, it was Ann's", "Do not count it"]
    user.press(CONFIRM)
    assert "Waiting for Hold" in user.words
    user.press(CONFIRM)
    assert (user.match.totals["Ann"], due(user), user.session.sheet.corrections(1)) == (9, ("Cy", ((6,),)), [])


def test_a_doubtful_throw_from_another_side_is_first_asked_about_as_theirs(user):
    begin(user, "pig")
    roll(user, ANN, 4)
    user.see(OpenQuestion("handled", "Was that a throw?", seen(user.expected, 3, side=BO), ((3,),)))
    assert labels(user)[0] == "Yes, Ann has stopped"
    user.press(CONFIRM, CONFIRM)
    assert (user.match.waiting.player, user.session.question.kind) == ("Bo", "handled")


def test_yes_is_undone_and_redone_and_is_in_the_journal(user):
    begin(user, "pig")
    roll(user, ANN, 4)
    roll(user, BO, 3)
    user.press(CONFIRM, CONFIRM, UNDO, UNDO)
    assert user.session.question.kind == "thrower" and not user.session.backlog
    user.app.write(Redone())
    assert (user.session.question, user.session.backlog) == (None, 1)
    assert Sheet.fold(user.session.sheet.links).backlog == user.session.sheet.backlog


def test_five_fresh_dice_after_a_first_roll_wait_for_the_box_with_the_throws_behind_them(user):
    begin(user, "yardzee")
    user.throw(1, 2, 3, 4, 5, side=ANN)
    user.throw(6, 6, 6, 2, 3, side=BO)
    user.throw(6, 6, 6, 6, 1, kept=(0, 1, 2), side=BO)
    user.press(CONFIRM, CONFIRM)
    assert (user.match.totals["Ann"], due(user)) == (40, ("Bo", ((6, 6, 6, 2, 3), (6, 6, 6, 6, 1))))


def test_a_first_roll_with_no_arm_seen_is_asked_about_at_the_second(user):
    begin(user, "yardzee")
    user.throw(1, 2, 3, 4, 5, side=ANN)
    user.throw(6, 6, 6, 2, 3)
    user.throw(6, 6, 6, 6, 1, kept=(0, 1, 2), side=BO)
    user.choose("Yes, since roll 2")
    user.press(CONFIRM)
    assert (user.match.totals["Ann"], due(user)) == (40, ("Bo", ((6, 6, 6, 2, 3), (6, 6, 6, 6, 1))))


@pytest.mark.parametrize(("side", "first"), [(None, "Yes, Ann has stopped"), (BO + 35, "Yes, since roll 6")])
def test_the_roll_before_comes_first_only_if_it_was_seen_on_that_side(user, side, first):
    begin(user, "pig")
    roll(user, ANN, 2, 2, 2, 2, 2)
    roll(user, side, 3)
    roll(user, BO, 4)
    assert labels(user)[0] == first and len(labels(user)) == 4


def test_a_throw_among_the_due_players_keepers_is_theirs(user):
    begin(user, "yardzee")
    user.throw(1, 2, 3, 4, 5, side=ANN)
    user.throw(1, 2, 3, 4, 6, kept=(0, 1, 2, 3), side=BO)
    assert not user.session.question


def test_six_dice_after_hot_dice_are_told_apart(user):
    begin(user, "farkle")
    user.throw(1, 2, 3, 4, 5, 6, side=ANN)
    user.throw(2, 2, 3, 3, 4, 6, side=BO)
    user.press(CONFIRM, CONFIRM)
    assert (user.match.totals["Ann"], due(user)) == (1500, ("Cy", ()))


@pytest.mark.parametrize(("game", "rolls", "side"), [("twelvz-up", (4,), BO), ("pig", (), BO), ("pig", (4,), CY)])
def test_a_throw_plainly_out_of_turn_is_not_counted_nor_is_its_foul(user, game, rolls, side):
    begin(user, game)
    roll(user, ANN, *rolls)
    before = due(user)
    user.throw(5, status="cocked", side=side)
    roll(user, side, 3)
    assert labels(user) == ["Yes, do not count it", "No, it was Ann's"]
    user.press(CONFIRM)
    assert due(user) == before and not user.session.sheet.backlog.throws


def test_no_turn_is_stopped_where_it_cannot_end(user):
    begin(user, "twelvz-up")
    roll(user, BO, 3)
    with pytest.raises(RuleError, match="cannot end"):
        user.app.write(Stopped(target=user.session.sheet.seq))


def test_a_doubted_die_is_still_checked_whoever_threw_it(user):
    begin(user, "pig")
    roll(user, ANN, 4)
    user.throw(3, status="unsure", side=BO)
    user.choose("No")
    assert "What was rolled?" in user.words
    user.press(UNDO)
    user.choose("Yes")
    user.press(CONFIRM)
    assert (user.session.question.kind, user.match.waiting.player) == ("unsure", "Bo")


def test_a_late_press_judges_each_throw_for_the_player_who_is_then_due():
    with running_app(size=None, settings=SILENT.changed({"play.advance": "confirm"})) as user:
        user.start("twelvz-up", NAMES[:2])
        for side in (ANN, BO, ANN):
            roll(user, side, 1, 2)
        roll(user, ANN, 3)
        user.press(CONFIRM, CONFIRM)
        assert not user.session.question
        user.press(CONFIRM)
        assert user.session.question.text == "Was that Ann's roll?"


@pytest.mark.parametrize("sides", [(ANN, ANN + 20, CY, DI), (None, BO, CY, DI), (ANN, None, CY, DI)])
def test_nothing_is_said_of_a_side_that_is_shared_or_unknown(user, sides):
    begin(user, "pig", sides)
    roll(user, sides[0], 4)
    roll(user, sides[1] or BO, 3)
    assert due(user) == ("Ann", ((4,), (3,)))


def test_a_correction_moves_what_was_learned(user):
    user.start("twelvz-up", NAMES[:2])
    roll(user, ANN, 1, 2)
    roll(user, BO, 3, 4)
    for target, player in ((4, "Ann"), (2, "Bo")):
        user.app.write(Reassigned(target=target, player=player, whole_turn=False))
        user.app.write(Reassigned(target=target + 1, player=player, whole_turn=False))
    roll(user, ANN, 5)
    assert user.session.question.text == "Was that Bo's roll?"


def test_in_an_event_it_counts_as_due_or_goes_to_the_referee(user, monkeypatch):
    monkeypatch.setattr(user.app.tournament, "tick", lambda table: False)  # no desk has seated this match
    begin(user, "pig", event="Spring Cup")
    roll(user, ANN, 4)
    roll(user, BO, 1)
    assert labels(user) == ["No, it was Ann's", "Yes, call the referee"] and user.labels[UNDO] == "Referee"
    user.choose("Yes")
    assert user.session.frozen and due(user) == ("Ann", ((4,),))
    assert user.session.sheet.rejected[0].entry.reason == "Left unanswered: Was that Bo's roll?"


def test_a_phone_answers():
    with sharing_app() as user, Phone(user, scan(user)) as phone:
        begin(user, "pig")
        roll(user, ANN, 4)
        roll(user, BO, 3)
        assert phone.table["call"]["detail"] == "Was that Bo's roll?"
        phone.do("answer", number=0)
        phone.do("choose", box="hold")
        assert due(user) == ("Bo", ((3,),))


class Table:
    """Four players at a session with no screen. They answer truthfully, and their arms are seen with some error."""

    def __init__(self, game, chance, sides=SIDES):
        self.chance, turned = chance, chance.uniform(0, 360)
        self.sides = {name: side + turned for name, side in zip(NAMES, sides, strict=True)}
        sheet = Sheet.open(Opened(game=game, players=NAMES))
        self.session = MatchSession(sheet, lambda entry: self.session.sheet.after(entry), self)
        self.tally = Counter()

    def expect(self, expected):
        pass

    def side(self, player, outlier):
        chance, seat = self.chance, self.sides[player]
        self.outlier = chance.random() < OUTLIERS or outlier
        if chance.random() < 1 / 20:
            return None
        return chance.uniform(0, 360) if self.outlier else chance.gauss(seat, 12)

    def throw(self, session, player, outlier=False):
        """All the dice. Gives whether an arm was seen."""
        expected, side = ExpectedRoll.by(session.match), self.side(player, outlier)
        dice = [self.chance.randint(1, session.match.setup.card.FACES) for _ in range(expected.count)]
        session.see(seen(expected, *dice, side=side))
        return side is not None

    def play(self, throws=1000):
        session = self.session
        while (waiting := session.match.waiting) and (throws := throws - 1) >= 0:
            if waiting.choices and (not waiting.can_roll or self.chance.random() < 0.25):
                session.do(Command("write", entry=Filled(box=next(iter(waiting.choices)))))
                continue
            self.throw(session, waiting.player)
            self.tally["throws"] += 1
            if session.question:
                self.tally["outliers" if self.outlier else "false"] += 1
                session.do(next(each for each in answers(session) if each.kind == "count").command)
        return self

    def copy(self):
        copy = MatchSession(self.session.sheet, lambda entry: copy.sheet.after(entry), self)
        return copy

    def try_out_of_turn(self, places_on):
        """Gives whether it was asked about, or None if no arm was seen."""
        copy = self.copy()
        player = NAMES[(NAMES.index(copy.match.waiting.player) + places_on) % len(NAMES)]
        if self.throw(copy, player):
            return bool(copy.question) and copy.question.text == f"Was that {player}'s roll?"
        return None

    def try_outlier(self):
        copy = self.copy()
        self.throw(copy, copy.match.waiting.player, outlier=True)
        return bool(copy.question)


def test_four_players_on_four_sides():
    """Outliers are too rare to count in a short run, so one is tried at every step."""
    chance, tally, caught, outliers = random.Random(1), Counter(), [], []
    for game in ("pig", "twelvz-up", "yardzee") * 8:
        table = Table(game, chance).play(8)
        while waiting := table.session.match.waiting:
            if waiting.phase == "play" and waiting.can_roll:
                caught.append(table.try_out_of_turn(1))
                outliers.append(table.try_outlier())
            table.play(3)
        tally += table.tally
    assert caught.count(True) >= 0.95 * (len(caught) - caught.count(None))
    assert tally["false"] / tally["throws"] + OUTLIERS * sum(outliers) / len(outliers) <= 1 / 400


@pytest.mark.parametrize("sides", [(0, 0, 0, 0), (0, 0, 180, 270), (0, 30, 60, 90)])
def test_players_who_share_a_side_are_not_nagged(sides):
    assert Table("pig", random.Random(2), sides).play().tally["false"] <= 1


@pytest.mark.parametrize("game", ["pig", "twelvz-up"])
def test_two_who_swap_seats_are_asked_twice_at_most_and_are_learned_anew(game):
    table = Table(game, random.Random(3)).play(20)
    table.sides["Ann"], table.sides["Bo"] = table.sides["Bo"], table.sides["Ann"]
    assert 1 <= table.play(40).tally["false"] <= 2
    assert all(any(table.try_out_of_turn(places_on) for _ in range(3)) for places_on in (1, 2, 3))
