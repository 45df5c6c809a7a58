"""The whole sheet of a game or a match: reading it, correcting it and attesting it."""

from collections.abc import Callable
from functools import partial

from hardware.buttons import Button
from station.games import Game, Roll
from station.games.moves import spell
from station.games.wording import describe_place
from station.journal import Attested, Counted, Sheet
from station.journal.clock import local_date
from station.play.announcements import standings
from station.play.offers import choice_of, may_correct
from station.ui.app import App
from station.ui.games import views_of
from station.ui.games.views import Cell, SheetPage
from station.ui.parts.match_sheet import match_sheet
from station.ui.screens.corrections import change_value, corrections
from station.ui.screens.match_screen import MatchScreen
from station.ui.screens.throws import Throws
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.menu import Menu, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Speech, in_words, sentences

PAGE = 4  # players


def _cell(move: Counted) -> Cell:
    """A roll-off and a tie-breaker have no cells."""
    place = move.place
    return Cell(place.player, place.round, place.roll) if place.phase == "play" else Cell(place.player, 0)


class SheetScreen(MatchScreen):
    """A game's sheet, turned to the page of the player at the cursor, over a line about what is selected."""

    def __init__(self, app: App, number: int | None = None) -> None:
        MatchScreen.__init__(self, app)
        self._number = number or len(self.match.games_begun)

    @property
    def number(self) -> int:
        return min(self._number, len(self.match.games))

    @property
    def game(self) -> Game:
        return self.match.games[self.number - 1]

    def draw_sheet(self, canvas: Canvas, area: Rect, cursor: Cell, tapped: Callable[[Cell], object]) -> Rect:
        """Gives the space for the line."""
        order, setup, sheet = self.game.order, self.match.setup, self.session.sheet
        first = order.index(cursor.player) // PAGE * PAGE if cursor.player in order else 0
        shown = order[first : first + PAGE]
        about = [setup.card.TITLE, f"game {self.number}" if setup.games > 1 else "", *sorted(setup.rules)]
        about.append(f"players {first + 1}\N{EN DASH}{first + len(shown)} of {len(order)}" if len(order) > PAGE else "")
        if count := len(sheet.corrections(self.number)):
            about.append(f"{count} correction{'s' if count > 1 else ''}")
        area = _signed(canvas, area, " · ".join(filter(None, about)), sheet, self.number)
        line, area = area.cut_bottom(30, 5)
        cells = {_cell(move) for move in sheet.moves if move.item.corrected and move.place.game == self.number}
        corrected = cells | {cell._replace(roll=0) for cell in cells}
        withdrawn = {name: self.absences[name] for name in self.match.withdrawn}
        page = SheetPage(self.game, shown, self.seats, withdrawn, corrected, cursor, tapped)
        views_of(setup.game).sheet(canvas, area, page)
        canvas.panel(line, theme.PANEL, 9)
        return line.inset(8, 2)


class GameSheet(SheetScreen):
    """Up and Down move through the throws in the order of play, and Confirm corrects the one that is selected."""

    def __init__(self, app: App, number: int | None = None) -> None:
        super().__init__(app, number)
        self._seq: int | None = None  # of the selected throw; with none, the latest is selected

    @property
    def throws(self) -> list[Counted]:
        moves = self.session.sheet.moves
        return [move for move in moves if move.place.game == self.number and isinstance(move.item.move, Roll)]

    @property
    def selected(self) -> Counted | None:
        throws = self.throws
        return next((move for move in throws if move.item.seq == self._seq), throws[-1] if throws else None)

    def keys(self) -> Keys:
        keys = super().keys() | {Button.MENU: Bind("More", self._more)}
        if not (selected := self.selected):
            return keys
        keys[Button.UP] = Bind("Earlier", partial(self._move, -1))
        keys[Button.DOWN] = Bind("Later", partial(self._move, 1))
        if may_correct(self.session):
            return keys | {Button.CONFIRM: Bind("Correct it", partial(self._change, selected))}
        return keys | {Button.CONFIRM: Bind("See the throw", self._show_throws)}

    def speech(self) -> Speech:
        move = self.selected
        focus = sentences(self._describe(move), spell(_dice(move))) if move else "Nothing has been thrown yet."
        return Speech(
            sentences("Score sheet", standings(self.session.sheet, self.number)), focus, buttons=in_words(self.keys())
        )

    def draw(self, canvas: Canvas, area: Rect) -> None:
        move = self.selected
        line = self.draw_sheet(canvas, area, _cell(move) if move else Cell("", 0), self._tapped)
        if not move:
            canvas.text("Nothing has been thrown yet", line, 17, theme.MUTED)
            return
        dice, faces = _dice(move), self.match.setup.card.FACES
        shown, line = line.cut_right(len(dice) * (line.h + 4), 8)
        if faces == 6:
            widgets.dice(canvas, shown, faces, dice, gap=4)
        else:
            canvas.text(spell(dice), shown, 22, theme.GOLD, True, "right")
        mark, words = line.cut_left(line.h - 2, 8)
        widgets.badge(canvas, mark, self.seats[move.item.player])
        canvas.text(self._describe(move), words, 18, bold=True)

    def _describe(self, move: Counted) -> str:
        place = move.place
        roll = f", roll {place.roll}" if place.card.ROLLS != 1 else ""
        return f"{place.player}, {describe_place(place)}{roll}{' (corrected)' if move.item.corrected else ''}"

    def _move(self, step: int) -> None:
        throws, selected = self.throws, self.selected
        at = next(at for at, move in enumerate(throws) if move is selected)
        self._seq = throws[(at + step) % len(throws)].item.seq

    def _go_to(self, player: str, turn: int = 0, roll: int = 0) -> Counted | None:
        """Select the player's last throw, or their last in that turn, or that very one."""
        theirs = [move for move in self.throws if move.item.player == player]
        in_turn = [move for move in theirs if turn in (0, _cell(move).turn) and roll in (0, move.place.roll)]
        self._seq = in_turn[-1].item.seq if in_turn else self._seq
        return in_turn[-1] if in_turn else None

    def _tapped(self, cell: Cell) -> None:
        if not ((move := self._go_to(*cell)) and cell.turn):
            return
        if not may_correct(self.session):
            self._show_throws()
        elif choice_of(self.session.sheet, move):
            self._more()
        else:
            self._change(move)

    def _change(self, move: Counted) -> None:
        self._seq = move.item.seq
        self.open(change_value(self.app, move))

    def _show_throws(self) -> None:
        move = self.selected
        self.open(Throws(self.app, self.number, move.item.seq if move else None))

    def _more(self) -> None:
        about = "Each with its picture, and those that did not count too."
        items = [MenuItem("All throws", self._show_throws, about=about, icon="camera")]
        if self.match.setup.games > 1:
            about = "All the games, and their bonuses."
            items.append(MenuItem("Match sheet", lambda: self.replace(MatchSheet(self.app)), about=about, icon="sheet"))
        if len(self.game.order) > PAGE:
            about = "Turn the page to this player's last throw."
            seats = self.seats
            items += [MenuItem(name, partial(self._go_to, name), "", about, seats[name]) for name in self.game.order]
        if (move := self.selected) and may_correct(self.session):
            self._seq = move.item.seq
            self.open(corrections(self.app, move, *items))
        else:
            self.open(Menu("The sheet").closing_on(items))


class Attest(SheetScreen, Menu):
    """The sheet that is to be checked. Up and Down choose who has checked it, and turn the page."""

    ASKS = "Who has checked the sheet?"

    def __init__(self, app: App) -> None:
        assert app.session
        match = app.session.match
        SheetScreen.__init__(self, app, sum(game.finished for game in match.games))
        names = match.players or match.seating
        Menu.__init__(self, items=[MenuItem(name, partial(self._sign, name), verb="Attest") for name in names])

    def keys(self) -> Keys:
        keys, finished = Menu.keys(self), sum(game.finished for game in self.match.games)
        if finished > 1:
            other = self.number % finished + 1
            keys[Button.MENU] = Bind(f"Game {other}", partial(setattr, self, "_number", other))
        return keys

    def speech(self) -> Speech:
        return Menu.speech(self)._replace(heading=sentences(standings(self.session.sheet, self.number), self.ASKS))

    def draw(self, canvas: Canvas, area: Rect) -> None:
        name = self.items()[self.index].label
        line = self.draw_sheet(canvas, area, Cell(name, 0), self._tapped)
        words, who = line.cut_left(canvas.measure(self.ASKS, 18), 10)
        canvas.text(self.ASKS, words, 18)
        widgets.player(canvas, who, self.seats[name], name, 20, theme.GOLD)

    def _tapped(self, cell: Cell) -> None:
        self.index = next((at for at, item in enumerate(self.items()) if item.label == cell.player), self.index)

    def _sign(self, name: str) -> None:
        self.close()
        self.app.write(Attested(by=name))


class MatchSheet(MatchScreen):
    title = "Match sheet"

    def keys(self) -> Keys:
        buttons = zip((Button.UP, Button.DOWN, Button.CONFIRM), self.match.games_begun, strict=False)
        games = {key: Bind(f"Game {n}", partial(self._show, n)) for n, (key, _) in enumerate(buttons, 1)}
        return super().keys() | games

    def speech(self) -> Speech:
        return super().speech()._replace(heading=sentences(self.title, standings(self.session.sheet)))

    def draw(self, canvas: Canvas, area: Rect) -> None:
        sheet = self.session.sheet
        area = _signed(canvas, area, f"{self.match.setup.card.TITLE} · {local_date(sheet.links[0].at)}", sheet, None)
        match_sheet(canvas, area, self.match, self.seats, self.absences)

    def _show(self, number: int) -> None:
        self.replace(GameSheet(self.app, number))


def _dice(move: Counted) -> tuple[int, ...]:
    return tuple(sorted(move.item.move.dice)) if isinstance(move.item.move, Roll) else ()


def _signed(canvas: Canvas, area: Rect, about: str, sheet: Sheet, game: int | None) -> Rect:
    """The line that says what the sheet is, who kept it and who checked it. Gives the space that is left."""
    line, area = area.cut_bottom(18, 3)
    attested = sheet.attested.get(game) if game else sheet.attested_by
    left, right = line.inset(4, 0).cut_left(min(canvas.measure(about, 16, True), line.w * 0.55), theme.GAP)
    canvas.text(about, left, 16, theme.TEXT, bold=True)
    attest = attested or ("cancelled by a change" if sheet.revised else "not yet")
    canvas.text(f"Scorer: Dice Station · Attest: {attest}", right, 16, theme.MUTED, align="right")
    return area
