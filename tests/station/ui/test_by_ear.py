"""Whole games by somebody who knows only what the station says."""

import random
import re

import pytest
from support.app import CONFIRM, DOWN, MENU, UNDO, UP, running_app

from hardware.buttons import Button
from station.games.farkle import best_of, score
from station.journal import Rolled
from station.play.observations import BoxInView


class Listener:
    """It presses buttons, throws dice and listens. It never looks at the screen or at the match."""

    def __init__(self, user):
        self._user, self._said, self._chance = user, [], random.Random(3)
        user.app.devices.say = self._said.append
        self.heard = self.all_heard = ""
        self.press(UP, UP, CONFIRM, CONFIRM)  # as the manual says: Settings, and its first row
        assert "Play by ear. on" in self.heard
        self.press(UNDO)

    def _listen(self):
        self.heard = " ".join(self._said)
        self.all_heard += f" {self.heard}"
        self._said.clear()

    def press(self, *buttons):
        for button in buttons:
            self._user.press(button)
            self._listen()
        return self.heard

    def find(self, words):
        """Down through a list, to the row that is read so."""
        assert any(words in self.press(DOWN) for _ in range(30)), words
        return self.heard

    def press_the_one_for(self, words):
        offers = re.findall(r"(Up|Down|Confirm|Menu): ([^.]*)\.", self.heard)
        return self.press(next(Button(button.lower()) for button, label in offers if re.search(rf"\b{words}\b", label)))

    def throw(self, faces, count, keep=()):
        """Now and then the camera doubts the last die, wrongly, and the player feels what it shows."""
        dice = [*keep, *(self._chance.randint(1, faces) for _ in range(count - len(keep)))]
        doubted = self._chance.random() < 0.15
        read = [*dice[:-1], dice[-1] % faces + 1] if doubted else dice
        self._user.throw(*read, kept=tuple(range(len(keep))), status="unsure" if doubted else "ok")
        self._listen()
        assert ("Please check" in self.heard) == doubted
        while "Confirm: It is" in self.heard or "Up: It is" in self.heard:
            self.press_the_one_for(dice[-1])
        return dice

    def start(self, game, faces):
        self.find(f"{game}.")
        assert "Seated: Red, Blue" in self.press(CONFIRM)
        self.press_the_one_for("Start")
        assert "Roll one die" in self.heard
        while not re.search(r"(Red|Blue) starts", self.heard):
            self.throw(faces, 1)

    @property
    def due(self):
        return re.findall(r"(Red|Blue) (?:starts|to roll)\.", self.all_heard)[-1]

    @property
    def over(self):
        return " wins!" in self.heard

    def standings(self):
        return {name: int(total) for name, total in re.findall(r"(Red|Blue) has (\d+)\.", self.heard)}


@pytest.fixture
def user():
    with running_app(size=None) as user:
        yield user


def test_twelvz_up(user):
    player, totals = Listener(user), {"Red": 0, "Blue": 0}
    player.start("Twelvz Up", 12)
    while not player.over:
        name, (first,), (second,) = player.due, player.throw(12, 1), player.throw(12, 1)
        totals[name] += first + second + 12 * ((first == 12) + (second == 12) + (first + second >= 12))
        if not player.over:
            player.press(MENU)
            player.find("Standings")
            assert player.standings() == totals
            player.press(UNDO)
    assert player.standings() == totals == user.match.game.play.totals(totals) and "Is it" in player.all_heard


@pytest.mark.parametrize("game", ["YARDzee", "Yatzy"])
def test_a_game_of_boxes(user, game):
    player, totals = Listener(user), {"Red": 0, "Blue": 0}
    player.start(game, 6)
    while not player.over:
        name, keep = player.due, sorted(player.throw(6, 5))[-2:]
        player.throw(6, 5, keep)
        assert f"Kept {keep[0]}, {keep[1]}." in player.heard
        boxes = {box: int(points) for box, points in re.findall(r"\. ([\w ]+), (\d+)\.$", player.heard)}
        for _ in range(16):
            boxes |= {box: int(points) for box, points in re.findall(r"^([\w ]+), (\d+)\.$", player.press(DOWN))}
        best = max(boxes, key=boxes.get)
        if len(boxes) > 1:
            player.find(f"{best}, {boxes[best]}.")
        if "Press again" in player.press(CONFIRM):
            player.press(CONFIRM)
        totals[name] += boxes[best] + sum(map(int, re.findall(r"And (\d+) for", player.heard)))
    assert player.standings() == totals == user.match.totals and user.match.finished


def test_pig(user):
    player = Listener(user)
    player.start("Pig", 6)
    while not player.over:
        player.throw(6, 1)
        if (held := re.search(r"Hold, (\d+)\.", player.heard)) and int(held[1]) >= 15:
            player.press(CONFIRM)
    assert player.standings() == user.match.totals and max(player.standings().values()) >= 100


def test_farkle(user):
    player, aside, totals = Listener(user), (), {"Red": 0, "Blue": 0}
    player.start("Farkle", 6)
    while not player.over:
        name, dice = player.due, player.throw(6, 6, aside)[len(aside) :]
        if "Farkle!" in player.heard:
            aside = ()
        elif banked := re.search(r"Bank, (\d+)\.", player.heard):
            player.press(CONFIRM)
            aside, totals[name] = (), totals[name] + int(banked[1])
        else:
            aside = (*aside, *max(best_of(tuple(dice)).values(), key=score))
            aside = aside if len(aside) < 6 else ()
    assert player.standings() == totals == user.match.totals and max(totals.values()) >= 10_000


def test_a_question_and_its_answers_are_read_and_a_fault_only_once(user):
    player = Listener(user)
    user.start()
    user.ask("handled", 4, text="Was that a throw?")
    player._listen()
    assert "Was that a throw?" in player.heard and "Count 4" in player.heard
    player.find("It was not a throw")
    assert "That was not counted" in player.press(CONFIRM)
    user.see(BoxInView(False, "I cannot see the box."))
    user.step(after=60)
    player._listen()
    assert player.heard == "I cannot see the box."
    assert "Took back" not in player.press(UNDO) and "Denise" in player.heard  # an idle press says where play stands


def test_the_sheet_of_an_earlier_game_is_read_with_its_own_totals(user):
    player = Listener(user)
    user.start(games=3)
    for value in (*[2, 2, 1, 1] * 8, 5, 6):
        user.app.write(Rolled(dice=(value,)))
    assert "In game 2: Denise has 11. Larry has 0." in player.press(UP)
    player.press(MENU)
    player.find("Match sheet")
    assert "In game 1: Denise has 32. Larry has 16." in player.press(CONFIRM, UP)


def test_menus_are_silent_unless_asked_for(user):
    user.app.devices.say = (said := []).append
    user.press(DOWN, DOWN)
    assert not said
