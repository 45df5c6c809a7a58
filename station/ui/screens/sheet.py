"""The whole sheet of a game or a match, and attesting it."""

from functools import partial

from hardware.buttons import Button
from station.games import Game
from station.journal import Attested, Sheet
from station.journal.clock import local_date
from station.ui.app import App
from station.ui.games import views_of
from station.ui.games.views import SheetPage
from station.ui.parts.match_sheet import match_sheet
from station.ui.screens.match_screen import MatchScreen
from station.ui.screens.throws import Throws
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.menu import Menu, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys

PAGE = 4  # players


class GameSheet(MatchScreen):
    """Up and Down choose a player, turning the page as they go. Confirm shows that player's throws."""

    def __init__(self, app: App, number: int | None = None) -> None:
        super().__init__(app)
        self._number, waiting = number or len(self.match.games_begun), self.match.waiting
        self._index = self.game.order.index(waiting.player) if waiting and waiting.player in self.game.order else 0

    @property
    def number(self) -> int:
        return min(self._number, len(self.match.games))

    @property
    def game(self) -> Game:
        return self.match.games[self.number - 1]

    @property
    def player(self) -> str:
        return self.game.order[self._index % len(self.game.order)]

    def keys(self) -> Keys:
        keys = super().keys() | {Button.CONFIRM: Bind("See the throws", partial(self._show_throws, self.player, None))}
        if len(self.game.order) > 1:
            keys[Button.UP] = Bind("Previous", partial(self._move, -1))
            keys[Button.DOWN] = Bind("Next", partial(self._move, 1))
        if self.match.setup.games > 1:
            keys[Button.MENU] = Bind("Match", lambda: self.replace(MatchSheet(self.app)))
        return keys

    def draw(self, canvas: Canvas, area: Rect) -> None:
        order, setup = self.game.order, self.match.setup
        first = order.index(self.player) // PAGE * PAGE
        shown = order[first : first + PAGE]
        about = [setup.card.TITLE, f"game {self.number}" * (setup.games > 1), *sorted(setup.rules)]
        about.append(f"players {first + 1}\N{EN DASH}{first + len(shown)} of {len(order)}" * (len(order) > PAGE))
        if corrected := len(self.session.sheet.corrections(self.number)):
            about.append(f"{corrected} correction{'s' * (corrected > 1)}")
        area = _signed(canvas, area, " · ".join(filter(None, about)), self.session.sheet, self.number)
        page = SheetPage(self.game, shown, self.seats, self.player, self._tapped)
        views_of(setup.game).sheet(canvas, area, page)

    def _move(self, step: int) -> None:
        self._index += step

    def _tapped(self, player: str, turn: int | None) -> None:
        if turn or player == self.player:
            self._show_throws(player, turn)
        self._index = self.game.order.index(player)

    def _show_throws(self, player: str, turn: int | None) -> None:
        self.open(Throws(self.app, self.number, player, turn))


class MatchSheet(MatchScreen):
    title = "Match sheet"

    def keys(self) -> Keys:
        buttons = zip((Button.UP, Button.DOWN, Button.CONFIRM), self.match.games_begun, strict=False)
        games = {key: Bind(f"Game {n}", partial(self._show, n)) for n, (key, _) in enumerate(buttons, 1)}
        return super().keys() | games

    def draw(self, canvas: Canvas, area: Rect) -> None:
        sheet = self.session.sheet
        area = _signed(canvas, area, f"{self.match.setup.card.TITLE} · {local_date(sheet.links[0].at)}", sheet, None)
        match_sheet(canvas, area, self.match, self.seats)

    def _show(self, number: int) -> None:
        self.replace(GameSheet(self.app, number))


def _signed(canvas: Canvas, area: Rect, about: str, sheet: Sheet, game: int | None) -> Rect:
    """The line that says what the sheet is, who kept it and who checked it. Gives the space that is left."""
    line, area = area.cut_bottom(20, 4)
    attested = sheet.attested.get(game) if game else sheet.attested_by
    left, right = line.inset(4, 0).cut_left(min(canvas.measure(about, 16, True), line.w * 0.55), theme.GAP)
    canvas.text(about, left, 16, theme.TEXT, bold=True)
    attest = attested or ("cancelled by a change" if sheet.revised else "not yet")
    canvas.text(f"Scorer: Dice Station · Attest: {attest}", right, 16, theme.MUTED, align="right")
    return area


def attest(app: App) -> Menu:
    assert app.session
    seats = theme.seats_for(app.session.match.seating)

    def sign(name: str) -> None:
        menu.close()
        app.write(Attested(by=name))

    items = [MenuItem(name, partial(sign, name), seat=seat, verb="Attest") for name, seat in seats.items()]
    text = (
        "The station kept the score. One player checks the sheet and attests it.\n\nAny later correction cancels that."
    )
    menu = Menu("Who has checked the sheet?", items, text)
    return menu
