"""A walk through every screen, by buttons, for checking layouts and taking screenshots."""

import random

from support.app import CONFIRM, DOWN, MENU, UNDO, UP
from support.event import eventually

from station.games import Roll, YardzeeCard
from station.insights.coach import best_box
from station.journal import Attended, Filled, Rolled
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


def play_until(user, chance, done):
    """Random moves, written without drawing each."""
    while not done() and (waiting := user.match.waiting):
        if waiting.choices and (not waiting.can_roll or chance.random() < 0.4 + 0.5 * waiting.card.SETS_ASIDE):
            user.app.write(Filled(box=max(waiting.choices, key=waiting.choices.get)))
        else:
            dice = tuple(chance.randint(1, user.match.setup.card.FACES) for _ in range(waiting.dice))
            user.app.write(Rolled(dice=dice, source="camera", confidence=0.99))
    user.step()


def walk(user, names):
    """Yields the name of each screen while it is showing."""
    chance, user.photographs = random.Random(4), True
    yield "home"
    for name in names:
        user.app.journal.save_player(name)
    user.app.lineup.seated = names
    user.choose("Twelvz Up match")
    yield "players"
    user.choose("New name")
    user.type("Zoë")
    yield "keyboard"
    user.press(UP)
    yield "keyboard-row"
    user.press(UNDO, MENU, CONFIRM)
    yield "keyboard-pages"
    user.press(UP)
    yield "keyboard-accents"
    user.press(UNDO, UNDO, UNDO, UNDO)
    user.choose("How to play")
    user.press(CONFIRM, CONFIRM, CONFIRM)
    yield "rules"
    user.press(UNDO)
    user.choose("Type names on a phone")
    yield "share"
    user.press(UNDO, MENU)
    yield from _twelvz_up(user, chance, names)
    user.choose("Home", "YARDzee", "House rules")
    yield "house-rules"
    user.press(UNDO, MENU)
    yield from _yardzee(user, chance)
    user.choose("Home", "History", "Games")
    yield "history"
    user.press(UNDO)
    user.choose("Players")
    yield "careers"
    user.press(MENU)
    yield "person"
    user.choose("Delete")
    yield "delete-player"
    user.press(UNDO, UNDO, UNDO)
    user.choose("Are the dice fair?")
    yield "fairness"
    user.press(UNDO, UNDO)
    yield from _just_roll(user)
    user.choose("Settings")
    yield "settings"
    user.choose("What it has learned")
    yield "learned"
    user.press(UNDO)


def _just_roll(user):
    user.choose("Just roll")
    yield "just-roll-start"
    user.press(UP, UP, UP)
    chance = random.Random(4)
    for _ in range(24):
        user.throw(*(chance.randint(1, 6) for _ in range(5)))
    user.throw(3, 1, 4, 1, 5)
    user.throw(4, 5, 6, 2, 2, kept=(0, 1))
    yield "just-roll"
    user.throw(2, 2, 3, 4, 6, status="unsure")
    yield "just-roll-doubt"
    user.press(UNDO, UP, UP)
    user.throw(11)
    yield "just-roll-d12"
    user.press(MENU, CONFIRM)


def _twelvz_up(user, chance, names):
    user.roll(*range(2, len(names) + 1))
    yield "roll-off"
    if len(names) > 1:
        user.press(DOWN)
        yield "who-starts"
        user.press(UNDO)
    play_until(user, chance, lambda: user.match.waiting.round == 4 and user.match.waiting.phase == "play")
    user.roll(12, 12)
    user.step(after=0.3)
    yield "celebration"
    user.step(after=2)
    yield "twelvz-up"
    user.app.do("confirm-turns")
    user.roll(3, 4)
    yield "pass-the-turn"
    user.roll(5, 6)
    yield "late-press"
    user.app.do("pass-turns")
    user.throw(3, status="cocked")
    yield "roll-again"
    user.press(CONFIRM)
    yield "overrule"
    user.press(UNDO)
    user.throw(9, status="unsure")
    yield "doubt"
    user.press(DOWN)
    yield "doubt-narrowed"
    user.press(DOWN)
    user.ask("missing", options=(), text="A die was thrown, and I cannot see it. Did it go out?")
    yield "question"
    user.press(UNDO)
    user.see(Remark("That was not a throw, so it does not count.", (4,)))
    user.see(BoxInView(False, "I cannot see the whole box. Put it back under the camera."))
    yield "box-lost"
    user.see(BoxInView(True, ""))
    user.app.feed.trouble = "The camera has stopped sending pictures. Check its cable."
    user.step()
    yield "by-hand"
    user.app.feed.trouble = ""
    user.press(UP)
    yield "sheet"
    user.press(UP, UP, CONFIRM)
    yield "change"
    user.press(UP, UP)
    yield "preview"
    user.press(CONFIRM)
    user.step()
    user.step(after=6)
    user.press(UP)
    yield "corrected-sheet"
    user.press(MENU)
    yield "corrections"
    user.choose("All throws")
    yield "throws"
    user.app.stack.clear()
    user.press(MENU)
    yield "game-menu"
    user.choose("Put something right")
    yield "fixes"
    user.press(UNDO)
    user.choose("More")
    yield "more"
    user.press(UNDO)
    user.choose("Players")
    yield "attendance"
    user.press(MENU)
    yield "who-leaves"
    user.press(UNDO, UNDO)
    user.choose("Pause")
    yield "paused"
    user.press(CONFIRM)
    play_until(user, chance, lambda: _rolls(user) == 16 * len(names) - 1)
    yield "last-roll"
    play_until(user, chance, lambda: user.session.result_of)
    yield "game-won"
    play_until(user, chance, lambda: False)
    yield "match-won"
    user.choose("Attest")
    yield "attest"
    user.press(CONFIRM)
    user.choose("Match sheet")
    yield "match-sheet"
    user.press(UP)
    yield "full-sheet"
    user.press(UNDO)
    if len(names) > 1:
        user.choose("The swings")
        yield "swings"
        user.press(UNDO)


def _catching_up(user):
    """From a turn's fourth roll. It ends as it began: the first answer at the box scores a turn."""
    user.throw(6, 6, 1, 2, 3)
    user.throw(1, 2, 3, 4, 6)
    yield "late-box"
    user.app.write(Filled(box=user.top.selected))
    user.step()
    user.press(CONFIRM)
    user.throw(1, 2, 3, 4, 4, kept=(0, 1, 2, 3))
    yield "caught-up"
    user.press(MENU)
    user.choose("Stopped earlier")
    yield "stopped-earlier"
    user.press(UNDO, UNDO)
    user.throw(1, 2, 3, 4, 5, kept=(0, 1, 2, 3))
    yield "one-roll-too-many"
    user.step(after=1)
    user.press(UNDO, MENU)
    user.choose("Put something right", "All throws")
    yield "uncounted-throw"
    user.press(CONFIRM)
    yield "count-for-whom"
    user.press(DOWN, CONFIRM)
    yield "count-preview"
    user.app.stack.clear()
    user.see(Remark("A die was turned over.", (1, 2, 3, 4, 6), turned=True))


def _yardzee(user, chance):
    play_until(user, chance, lambda: user.match.waiting.round == 7 and user.match.waiting.phase == "play")
    yield "yardzee-start"
    user.app.feed.trouble = "The video has ended."
    user.step()
    yield "yardzee-by-hand"
    user.app.feed.trouble = ""
    user.throw(2, 5, 5, 3, 1)
    user.throw(5, 5, 5, 4, 6, kept=(0, 1))
    yield "yardzee"
    user.type("h")
    yield "hint"
    user.throw(5, 5, 5, 1, 2, kept=(0, 1, 2), status="unsure")
    yield "yardzee-doubt"
    user.press(UNDO)
    user.choose("It was not a throw")
    user.ask("keepers", 1, 2, options=((1, 2, 5, 5, 5), (1, 2, 5, 5, 6)), text="Which dice were kept?")
    yield "keepers"
    user.press(CONFIRM)
    user.throw(5, 5, 5, 4, 4, kept=(0, 1, 2))
    yield "fourth-roll"
    user.app.write(Filled(box=user.top.selected))
    user.step()
    yield "check-at-the-box"
    user.press(UNDO)
    if len(user.match.seating) > 1:
        yield from _catching_up(user)
    user.app.write(Filled(box=user.top.selected))
    user.step()
    user.press(CONFIRM, MENU, CONFIRM, UP, CONFIRM)
    yield "which-die"
    user.press(UP)
    yield "which-face"
    user.press(UP, CONFIRM, UNDO, UNDO)
    if len(user.match.seating) > 2:
        user.app.write(Attended(player=user.match.game.order[1], status="withdrawn"))
    user.step(after=6)
    play_until(user, chance, lambda: False)
    yield "yardzee-won"
    user.choose("Game sheet")
    yield "yardzee-sheet"
    user.press(UNDO)
    user.choose("Luck or skill?")
    if len(user.match.seating) > 1:
        user.press(CONFIRM)
    yield "review"
    user.app.stack.clear()
    user.step()


def walk_any_game(user, title, names):
    """The screens of a game that has only the usual ones, from the home screen to its history."""
    chance = random.Random(4)
    user.app.lineup.seated = names
    user.choose(title)
    yield "players"
    user.press(MENU)
    play_until(user, chance, lambda: _at_start_of(user.match.waiting, round_=2))
    yield "start"
    count = user.match.waiting.dice
    user.app.feed.trouble = "The video has ended."
    user.step()
    yield "by-hand"
    user.app.feed.trouble = ""
    user.throw(*[3] * count, status="cocked")
    yield "roll-again"
    user.throw(*[5, 1, 5, 2, 3, 3][:count], status="unsure")
    yield "doubt"
    user.press(CONFIRM)
    yield "turn"
    user.ask("handled", *[5, 4, 4, 6, 2, 3][: user.match.waiting.dice])
    yield "question"
    user.press(CONFIRM)
    yield "second-roll"
    user.type("5")
    yield "quick-fix"
    user.app.stack.clear()
    user.press(MENU)
    yield "game-menu"
    user.choose("Put something right", "All throws")
    yield "throws"
    user.press(CONFIRM)
    yield "corrections"
    user.choose("Change the value")
    yield "change"
    while "Make this correction?" not in user.words:
        user.press(UP)
    yield "preview"
    user.choose("Yes")
    user.app.stack.clear()
    user.press(MENU)
    user.choose("Pause")
    yield "paused"
    user.press(UP)
    yield "sheet"
    user.press(UNDO, CONFIRM)
    play_until(user, chance, lambda: False)
    yield "won"
    user.choose("Game sheet")
    yield "full-sheet"
    user.press(UNDO)
    if user.match.setup.games > 1:
        user.choose("Match sheet")
        yield "match-sheet"
        user.press(UNDO)
    user.choose("Home", "History", "Games")
    yield "history"
    user.press(UNDO)
    user.choose("Players")
    yield "careers"
    user.press(UNDO, UNDO)


def _until(user, words):
    eventually(lambda: user.step() or words in user.words)


def host_event(user, game):
    """A two-player event on this station, played past its roll-off. Gives the password and the desk."""
    for name in ("Red", "Blue"):
        user.app.journal.save_player(name)
    user.choose("Tournament and phones", "Run an event here", game, "Start with 2")
    _until(user, "Write down")
    password = user.top.large
    user.press(CONFIRM)
    _until(user, "Sit clockwise")
    user.press(CONFIRM)
    user.roll(6, 1)
    return password, user.app.tournament.host.desk


def walk_an_event(user, names):
    """The screens of an event that the station runs itself, from the home screen. It takes a free `desk.port`."""
    chance, user.photographs = random.Random(4), True
    for name in names:
        user.app.journal.save_player(name)
    user.choose("Tournament and phones")
    yield "menu"
    user.choose("Run an event here")
    yield "games"
    user.choose("Twelvz Up, one game")
    yield "who"
    user.choose("Start with")
    _until(user, "Write down")
    yield "password"
    password, desk = user.top.large, user.app.tournament.host.desk
    user.press(CONFIRM)
    _until(user, "Sit clockwise")
    yield "seats"
    user.press(CONFIRM)
    user.roll(*range(1, len(user.match.seating) + 1), 9, 6)
    user.press(UNDO)
    eventually(lambda: desk.state.sheet(user.session.sheet.id).dispute)
    yield "referee-called"
    user.press(UNDO)
    yield "other-throws"
    user.press(UNDO, CONFIRM)
    user.type(password[:3])
    yield "sign-in"
    user.type(password[3:])
    yield "ruling"
    user.choose("Change the roll")
    user.pick(9)
    yield "reason"
    user.press(CONFIRM)
    _until(user, "From the referee")
    yield "ruled"
    user.press(CONFIRM)
    play_until(user, chance, lambda: False)
    user.step(after=2)
    yield "finished"
    user.choose("Attest")
    user.press(CONFIRM)
    _until(user, "Next: the referee draws")
    yield "attested"
    user.choose("The event")
    yield "between"
    user.choose("Standings")
    yield "standings"
    user.press(UNDO)
    user.choose("Draw the")
    yield "draw"


def _at_start_of(waiting, round_):
    return (waiting.phase, waiting.round, waiting.roll) == ("play", round_, 1)


def _rolls(user):
    return sum(isinstance(move, Roll) and place.phase == "play" for place, move in user.match.history)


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
    cards = {value: YardzeeCard("") for value in (2, 1)}
    for value in (2, 1) * 13:
        card = cards[value].roll((value,) * 5)
        cards[value] = card.fill(box := best_box(card))
        buttons += [*die(value), *[CONFIRM] * 4, *[CONFIRM] * (1 if card.choices[box] else 2)]
    return buttons, {"Red": 50 + 4 * 10 + 1200, "Blue": 50 + 4 * 5 + 1200}
