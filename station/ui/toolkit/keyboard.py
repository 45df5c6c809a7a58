"""Typing with five buttons, a finger or a real keyboard."""

from collections.abc import Callable
from functools import partial

from hardware.buttons import Button
from station.errors import explain
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.chooser import CHOOSERS, Chooser, Tree, button_mark, leaves
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen, Speech, in_words, sentences

LATIN, FIGURES, SPACE, DONE = "abc", "123", "Space", "Done"
# A row for each button, then a group for each button. The commonest letters stand alone, and so take two presses.
PAGES = {
    LATIN: ("a bcd e fgh", "i jk l m", "n o pqr stuv", "wxyz _-'."),
    "àčş": ("àáâä ãåæą çčćď đèéê", "ëěęğ ìíîï ıłñń ňòóô", "öõøő œřšś şșßť țùúû", "üůűý žźżþ"),
    "αβγ": ("αβγδ εζηθ ικλμ", "νξοπ ρσςτ", "υφχψ ωάέή", "ίόύώ _-ϊϋ"),
    "абв": ("абвг деёж зийк", "лмно прст уфхц", "чшщъ ыьэю яіїє", "ґўјћ _-"),
    FIGURES: ("1 2 3", "4 5 6", "7 8 9", "0 .:-_"),
}


def _page(name: str) -> Tree:
    def group(letters: str) -> Tree | str:
        return [SPACE if letter == "_" else letter for letter in letters] if len(letters) > 1 else letters

    rows = [[group(letters) for letters in row.split()] for row in PAGES[name]]
    rows[-1] += [[other for other in PAGES if other != name], DONE]
    return rows


def _label(keys: list[str]) -> str:
    if len(keys) > 1 and keys[0] in (SPACE, *PAGES):
        return "Space, marks" if keys[0] == SPACE else "Other letters"
    return " ".join(keys) if len("".join(keys)) <= 5 else f"{keys[0]} to {keys[-1]}"


class Keyboard(Screen):
    """A press picks a row, and one or two more a key in it. `done` may refuse the text by raising ValueError."""

    quick = True
    rows: Tree
    chooser: Chooser[str]

    def __init__(
        self, title: str, done: Callable[[str], object], text: str = "", page: str = LATIN, most: int = 24
    ) -> None:
        self.title, self.done, self.text, self.most = title, done, text, most
        self.complaint = ""
        self._capitals = page == LATIN
        self._typing = False  # on a real keyboard, whose Enter then finishes
        self._turn_to(page)

    def keys(self) -> Keys:
        back = Bind("Rub out", self._rub_out) if self.text else Bind.back(self.close)
        finish = {Button.CONFIRM: Bind(DONE, partial(self._strike, DONE))}
        return (
            {Button.UNDO: back} | self.chooser.keys() | (finish if self._typing and not self.chooser.narrowed else {})
        )

    def speech(self) -> Speech:
        return Speech(sentences(self.title, self.text, self.complaint), in_words(self.keys(), *CHOOSERS))

    def typed(self, character: str) -> None:
        self._add(character)
        self._typing, self.chooser = True, Chooser(self.rows, self._strike, _label)

    def _turn_to(self, page: str) -> None:
        self.rows = _page(page)
        self.chooser = Chooser(self.rows, self._strike, _label)

    def _cased(self, key: str) -> str:
        starts_word = not self.text or self.text[-1] in " -"
        return key.upper() if self._capitals and starts_word and len(key.upper()) == 1 else key

    def _add(self, character: str) -> None:
        self.text, self.complaint = (self.text + character).lstrip()[: self.most], ""

    def _rub_out(self) -> None:
        self.text, self.complaint = self.text[:-1], ""

    def _strike(self, key: str) -> None:
        self._typing = False
        if key in PAGES:
            self._turn_to(key)
        elif key != DONE:
            self._add(" " if key == SPACE else self._cased(key))
        else:
            try:
                self.done(self.text.strip())
            except ValueError as error:
                self.complaint = explain(error)
            else:
                self.close()

    def draw(self, canvas: Canvas, area: Rect) -> None:
        field, area = area.cut_top(52)
        canvas.panel(field, theme.PAPER)
        ink = canvas.text(self.text, field.inset(18, 0), 30, theme.INK, bold=True)
        canvas.fill(Rect(ink.right + 2, field.y + 10, 2, field.h - 20), theme.PENCIL)
        line, area = area.cut_top(28, 12)
        advice = "Press the button that is shown beside your letter, until it is typed."
        canvas.text(self.complaint or advice, line, theme.SMALL, theme.WARN if self.complaint else theme.MUTED)
        shares = self.chooser.offers
        for button, row, keys in zip(CHOOSERS, area.rows(len(self.rows), 10), map(leaves, self.rows), strict=True):
            mark, row = row.cut_left(34, 8)
            if not (self.chooser.narrowed or (self._typing and button is Button.CONFIRM)):
                button_mark(canvas, mark.middle(34), button)
            places = self._draw_row(canvas, row, keys, set(leaves(list(shares.values()))))
            for each, share in shares.items() if self.chooser.narrowed and leaves(shares[Button.UP])[0] in keys else ():
                left, right = places[share[0]].x, places[share[-1]].right
                canvas.fill(Rect(left + 4, row.y - 4, right - left - 8, 3), theme.GOLD)
                button_mark(canvas, Rect.around((left + right) / 2, row.y - 2, 26), each)

    def _draw_row(self, canvas: Canvas, row: Rect, keys: list[str], offered: set[str]) -> dict[str, Rect]:
        widths = {key: 1.0 if len(key) == 1 else 1.6 for key in keys}
        unit, places = (row.w + 4) / sum(widths.values()), {}
        for key, width in widths.items():
            places[key], row = row.cut_left(unit * width - 4, 4)
            ground, ink = (theme.RAISED, theme.TEXT) if key in offered else (theme.PANEL, theme.FAINT)
            canvas.panel(places[key], ground, 9)
            canvas.text(self._cased(key), places[key].inset(2), 25 if len(key) == 1 else 18, ink, True, "centre")
            canvas.touch(places[key], partial(self.chooser.choose, key))
        return places
