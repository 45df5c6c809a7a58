"""Saying what a die really showed, in a press or two for the die and as many for its face."""

from collections.abc import Callable
from functools import partial

from hardware.buttons import Button
from station.games import Dice
from station.games.moves import spell
from station.ui.parts.evidence import Shot
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.chooser import CHOOSERS, Chooser, shared_out
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen, Speech, in_words, sentences


def name_faces(faces: list[int]) -> str:
    return f"It is {faces[0]}" if len(faces) == 1 else spell(tuple(faces))


def typed_face(character: str, faces: int) -> int | None:
    """Where one key is enough to name a face. On a d12, a 1 may begin a larger number."""
    return int(character) if character in map(str, range(1 + (faces > 9), min(faces, 9) + 1)) else None


def draw_share(canvas: Canvas, faces: int, rect: Rect, values: list[int]) -> list[Rect]:
    """Up to four dice, two to a row."""
    rows = zip(rect.rows(1 + (len(values) > 2), 2), (values[:2], values[2:]), strict=False)
    return [cell for row, pair in rows for cell in widgets.dice(canvas, row.middle(row.w, min(row.h, 96)), faces, pair)]


class ChangeDice(Screen):
    """`done` is given the whole roll after each change, and this screen stays open beneath whatever it opens."""

    def __init__(self, title: str, faces: int, dice: Dice, shot: Shot, done: Callable[[Dice], object]) -> None:
        self.title, self.faces, self.shot, self.done = title, faces, shot, done
        self.start_from(dice)

    def start_from(self, dice: Dice) -> None:
        self.dice = dice
        self.at: int | None = None  # the die that is wrong
        self.face = 0  # what it really showed, if that was typed first
        self.chooser: Chooser[int] = Chooser(shared_out(range(len(dice))), self.take_die, self._name_dice)
        if len(dice) == 1:
            self.take_die(0)

    @property
    def asks(self) -> str:
        if self.at is not None:
            return f"What was the {self.dice[self.at]} really?"
        return f"Which die was really a {self.face}?" if self.face else "Which die is wrong?"

    def keys(self) -> Keys:
        chosen = self.at is not None and len(self.dice) > 1
        back = Bind.back(partial(self.start_from, self.dice) if chosen else self.close)
        return {Button.UNDO: back} | self.chooser.keys()

    def speech(self) -> Speech:
        return Speech(sentences(self.title, self.asks), in_words(self.keys(), *CHOOSERS))

    def typed(self, character: str) -> None:
        """A number key names a die, or its true face."""
        if not (face := typed_face(character, self.faces)):
            return
        if self.at is not None:
            self._take_face(face)
        elif face in self.dice:
            self.take_die(self.dice.index(face))
        else:
            self.face = face

    def draw(self, canvas: Canvas, area: Rect) -> None:
        offers, area = area.cut_bottom(112, 4)
        line, area = area.cut_bottom(32, 4)
        self.shot.draw(canvas, area, self.at if len(self.shot.dice) == len(self.dice) > 1 else None)
        canvas.text(self.asks, line, 23, theme.ASK, bold=True)

        def show(rect: Rect, share: list[int]) -> list[Rect]:
            return draw_share(canvas, self.faces, rect, [self.dice[at] for at in share] if self.at is None else share)

        self.chooser.draw(canvas, offers, show)

    def _name_dice(self, places: list[int]) -> str:
        return f"The {' or '.join(str(self.dice[at]) for at in places)}"

    def take_die(self, at: int) -> None:
        others = [face for face in range(1, self.faces + 1) if face != self.dice[at]]
        self.at, self.chooser = at, Chooser(shared_out(others), self._take_face, name_faces)
        if self.face:
            self._take_face(self.face)

    def _take_face(self, face: int) -> None:
        dice = tuple(face if at == self.at else value for at, value in enumerate(self.dice))
        self.start_from(self.dice)
        self.done(dice)
