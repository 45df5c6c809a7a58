"""A walk through every screen, by buttons, for checking layouts and taking screenshots."""

import random

from support.app import CONFIRM, DOWN, MENU, UNDO, UP

from station.games import Roll
from station.journal import Filled, Rolled
from station.play.observations import BoxInView, Remark

LONG_NAMES = (
    "Maximiliana Großherzogin",
    "Ångström Ødegård-Þórsson",
    "Władysław Żółkiewski",
    "José María Fernández",
    "Nguyễn Thị Phương Thảo",
    "Анастасия Фёдоровна",
    "Éléonore D'Aubigné",
    "Christopher-Alexander",
)


def play_until(sitter, chance, done):
    """Random moves, written without drawing each."""
    while not done() and (waiting := sitter.match.waiting):
        if waiting.choices and (not waiting.can_roll or chance.random() < 0.4):
            sitter.station.write(Filled(box=max(waiting.choices, key=waiting.choices.get)))
        else:
            dice = tuple(chance.randint(1, sitter.match.setup.card.FACES) for _ in range(waiting.dice))
            sitter.station.write(Rolled(dice=dice, source="camera", confidence=0.99))
    sitter.step()


def walk(sitter, names):
    """Yields the name of each screen while it is showing."""
    chance = random.Random(4)
    yield "home"
    for name in names:
        sitter.station.journal.save_player(name)
    sitter.station.seats = names
    sitter.choose("Twelvz Up match")
    yield "players"
    sitter.choose("New name")
    sitter.type("Zoë")
    yield "keyboard"
    sitter.press(UNDO, UNDO, UNDO, UNDO, MENU)
    yield from _twelvz_up(sitter, chance, names)
    sitter.choose("Home", "YARDzee", "House rules")
    yield "house-rules"
    sitter.press(UNDO, MENU)
    yield from _yardzee(sitter, chance)
    sitter.choose("Home", "History", "Games")
    yield "history"
    sitter.press(UNDO)
    sitter.choose("Players")
    yield "careers"
    sitter.press(MENU)
    yield "delete-player"
    sitter.press(UNDO, UNDO)
    sitter.choose("Are the dice fair?")
    yield "fairness"
    sitter.press(UNDO, UNDO)
    sitter.choose("Settings")
    yield "settings"


def _twelvz_up(sitter, chance, names):
    sitter.roll(*range(2, len(names) + 1))
    yield "roll-off"
    play_until(sitter, chance, lambda: sitter.match.waiting.round == 6 and sitter.match.waiting.phase == "play")
    sitter.roll(12, 12)
    yield "twelvz-up"
    sitter.throw(3, status="cocked")
    yield "roll-again"
    sitter.press(CONFIRM)
    yield "overrule"
    sitter.press(UNDO)
    sitter.throw(9, status="unsure")
    yield "doubt"
    sitter.press(DOWN)
    yield "doubt-narrowed"
    sitter.press(DOWN)
    sitter.ask("missing", options=(), text="A die was thrown, and I cannot see it. Did it go out?")
    yield "question"
    sitter.press(UNDO)
    sitter.see(Remark("That was not a throw, so it does not count.", (4,)))
    sitter.see(BoxInView(False, "I cannot see the whole box. Put it back under the camera."))
    yield "box-lost"
    sitter.see(BoxInView(True, ""))
    sitter.station.feed.trouble = "The camera has stopped sending pictures. Check its cable."
    sitter.step()
    yield "by-hand"
    sitter.station.feed.trouble = ""
    sitter.press(UP)
    yield "sheet"
    sitter.press(CONFIRM)
    yield "throws"
    sitter.press(UP, CONFIRM)
    yield "corrections"
    sitter.choose("Delete it")
    yield "preview"
    sitter.station.stack.clear()
    sitter.press(MENU)
    yield "game-menu"
    sitter.choose("Players")
    yield "attendance"
    sitter.press(CONFIRM)
    yield "step-out"
    sitter.press(UNDO, UNDO, MENU)
    sitter.choose("Pause")
    yield "paused"
    sitter.press(CONFIRM)
    play_until(sitter, chance, lambda: _rolls(sitter) == 16 * len(names) - 1)
    yield "last-roll"
    play_until(sitter, chance, lambda: sitter.table.result_of)
    yield "game-won"
    play_until(sitter, chance, lambda: False)
    yield "match-won"
    sitter.choose("Attest")
    yield "attest"
    sitter.press(CONFIRM)
    sitter.choose("Match sheet")
    yield "match-sheet"
    sitter.press(UP)
    yield "full-sheet"
    sitter.press(UNDO)
    if len(names) > 1:
        sitter.choose("The swings")
        yield "swings"
        sitter.press(UNDO)


def _yardzee(sitter, chance):
    play_until(sitter, chance, lambda: sitter.match.waiting.round == 7 and sitter.match.waiting.phase == "play")
    yield "yardzee-start"
    sitter.station.feed.trouble = "The video has ended."
    sitter.step()
    yield "yardzee-by-hand"
    sitter.station.feed.trouble = ""
    sitter.throw(2, 5, 5, 3, 1)
    sitter.throw(5, 5, 5, 4, 6, kept=(0, 1))
    yield "yardzee"
    sitter.type("h")
    yield "hint"
    sitter.throw(5, 5, 5, 1, 2, kept=(0, 1, 2), status="unsure")
    yield "yardzee-doubt"
    sitter.press(UNDO)
    sitter.choose("It was not a throw")
    sitter.ask("keepers", 5, 5, 5, 1, 2, options=((5, 5, 5, 1, 2), (5, 5, 6, 1, 2)), text="Which dice were kept?")
    yield "keepers"
    sitter.press(CONFIRM)
    sitter.throw(1, 2, 3, 4, 5)
    yield "fourth-roll"
    play_until(sitter, chance, lambda: False)
    yield "yardzee-won"
    sitter.choose("Game sheet")
    yield "yardzee-sheet"
    sitter.press(UNDO)
    sitter.choose("Luck or skill?")
    if len(sitter.match.seating) > 1:
        sitter.press(CONFIRM)
    yield "review"
    sitter.station.stack.clear()
    sitter.step()


def _rolls(sitter):
    return sum(isinstance(move, Roll) and place.phase == "play" for place, move in sitter.match.history)


def flaws(canvas):
    """Text that is cut short, runs off the screen, is too small to read or lies over other text."""
    for index, words in enumerate(canvas.words):
        if words.shortened:
            yield f"cut short: {words.text}"
        if not canvas.area.covers(words.ink):
            yield f"off the screen: {words.text}"
        for other in canvas.words[:index]:
            if words.ink.inset(0.6).overlaps(other.ink.inset(0.6)):
                yield f"{words.text} overlaps {other.text}"


def play_by_buttons(game):
    """The presses for a whole game from the home screen with no camera, and the totals that they must give."""

    def die(value):
        return [*[UP] * (value - 1), CONFIRM] if value <= 6 else [*[DOWN] * (13 - value), CONFIRM]

    if game == "twelvz-up":  # Red starts, then always rolls 12 and 1; Blue rolls 2 and 3
        rolls = [2, 1, *[12, 1, 2, 3] * 8]
        return [CONFIRM, MENU, *(button for roll in rolls for button in die(roll))], {"Red": 8 * 37, "Blue": 8 * 5}
    # Red has five twos every turn, Blue five ones. Eight boxes score nothing, and take a second press.
    buttons = [DOWN, DOWN, CONFIRM, MENU, *die(2), *die(1)]
    for turn in range(13):
        for value in (2, 1):
            buttons += [*die(value) * 5, *[CONFIRM] * (1 if turn < 5 else 2)]
    return buttons, {"Red": 50 + 4 * 10 + 1200, "Blue": 50 + 4 * 5 + 1200}
