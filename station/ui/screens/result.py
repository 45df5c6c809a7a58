"""The end of a game or a match."""

from functools import partial

from hardware.buttons import Button
from station.games.wording import what_wins
from station.insights.parts import COACHES, ODDS
from station.play.announcements import standings
from station.ui.app import App
from station.ui.screens.insights import SwingsScreen, open_review
from station.ui.screens.loading import open_when_ready
from station.ui.screens.match_keys import match_keys
from station.ui.screens.match_screen import MatchScreen
from station.ui.screens.sheet import Attest, GameSheet, MatchSheet
from station.ui.sheet_file import offer_pdf
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.menu import Menu, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Speech, sentences


class ResultScreen(MatchScreen, Menu):
    def __init__(self, app: App) -> None:
        MatchScreen.__init__(self, app)
        Menu.__init__(self)
        self.number = self.session.result_of or len(self.match.games)

    @property
    def of_match(self) -> bool:
        return self.match.finished and self.match.setup.games > 1

    def keys(self) -> Keys:
        keys = {key: bind for key, bind in Menu.keys(self).items() if key is not Button.UNDO} | match_keys(self)
        settled = self.match.finished and self.session.sheet.attested_by and not self.session.in_event
        if settled or self.app.way_back:  # a press that means "back" must not reopen an old game
            keys[Button.UNDO] = Bind.back(self._go_back)
        return keys

    def speech(self) -> Speech:
        return Menu.speech(self)._replace(heading=sentences(standings(self.session.sheet), self._footnote()))

    def items(self) -> list[MenuItem]:
        app, session, match = self.app, self.session, self.match
        items = []
        if not match.finished:
            label = "Tie-breaker" if match.game.finished else f"Game {self.number + 1}"
            items.append(MenuItem(label, partial(app.do, "next"), verb="Play on", icon="play"))
        elif not session.in_event and match.players:
            items.append(MenuItem("Rematch", app.rematch, verb="Rematch", icon="again"))
        if not session.sheet.attested_by:
            items.append(MenuItem("Attest", lambda: self.open(Attest(app)), icon="pencil"))
        elif session.in_event and match.finished:
            items.append(MenuItem("The event", lambda: self.open(app.tournament_menu()), icon="crown"))
        items.append(MenuItem("Game sheet", lambda: self.open(GameSheet(app, self.number)), icon="sheet"))
        if match.setup.games > 1:
            items.append(MenuItem("Match sheet", lambda: self.open(MatchSheet(app)), icon="sheet"))
        game, wishes = match.setup.game, app.settings.play
        if game in ODDS and len(match.seating) > 1:
            swings = partial(open_when_ready, app, partial(SwingsScreen, app, self.number))
            items.append(MenuItem("The swings", swings, icon="chart"))
        if game in COACHES and wishes.hints and not session.in_event:
            items.append(MenuItem("Luck or skill?", partial(open_review, app), icon="chart"))
        if match.finished:
            items.append(MenuItem("Save as PDF", partial(offer_pdf, app, session.sheet), icon="sheet"))
        return [*items, MenuItem("Home", app.put_away, icon="home")] if match.finished else items

    def draw(self, canvas: Canvas, area: Rect) -> None:
        side, area = area.cut_right(236, theme.GAP)
        self.draw_list(canvas, side)
        match, game = self.match, self.match.games[self.number - 1]
        winner = match.winner if self.of_match else game.winner
        totals = match.totals if self.of_match else {card.name: card.total for card in game.cards}
        ranked = sorted(totals, key=lambda name: (name != winner, name in match.withdrawn, -totals[name]))
        others = [name for name in ranked if name != winner]
        foot, area = area.cut_bottom(22, 6)
        canvas.text(self._footnote(), foot, 17, theme.GOLD if self.session.in_event else theme.MUTED, align="centre")
        rows = -(-len(others) // 2) if len(others) > 3 else len(others)
        rest, top = area.cut_bottom(min(area.h - 150, rows * 58 - 6), 10) if others else (area, area)
        self._draw_winner(canvas, top, winner, totals.get(winner or ""))
        cells = [cell for column in rest.columns(1 + (len(others) > 3), 6) for cell in column.rows(rows, 6)]
        for cell, name in zip(cells, others, strict=False):
            canvas.panel(cell, theme.PANEL, 10)
            gone = name in match.withdrawn
            total = self.absences[name] if gone else f"{totals[name]}{self._so_far(name)}"
            size = 18 if gone else 15 if len(others) > 3 and len(total) > 5 else 26
            figure, words = cell.inset(10, 0).cut_right(canvas.measure(total, size, True), 4)
            widgets.player(canvas, words, self.seats[name], name, 20, theme.FAINT if gone else theme.TEXT)
            canvas.text(total, figure, size, bold=True, align="right")

    def _draw_winner(self, canvas: Canvas, rect: Rect, winner: str | None, total: int | None) -> None:
        canvas.panel(rect, self.seats[winner].colour if winner else theme.MUTED, 16)
        rect = rect.middle(rect.w - 36, min(rect.h - 20, 230))
        if not winner:
            canvas.text("Nobody is left", rect, 36, theme.NIGHT, True, "centre")
            return
        crown, rect = rect.cut_top(rect.h * 0.34)
        name, line = rect.cut_top(rect.h * 0.6)
        canvas.icon("crown", crown, theme.NIGHT)
        for side in (-1, 1):
            mark = Rect.around(crown.centre[0] + side * crown.h, crown.centre[1] + crown.h * 0.1, crown.h * 0.42)
            canvas.icon(self.seats[winner].symbol, mark, theme.NIGHT)
        canvas.name(winner, name, min(60, name.h * 0.8), theme.NIGHT, "centre")
        what = f"game {self.number}" if self.match.setup.games > 1 else "the game"
        if self.of_match:
            what = "the match"
        playoff = self.match.tie_break if self.of_match else self.match.games[self.number - 1].tie_break
        words = f"wins {what} with {total}{', after a tie-breaker' if playoff.heats else ''}{self._so_far(winner)}"
        canvas.text(words, line, 26, theme.NIGHT, True, "centre")

    def _so_far(self, name: str) -> str:
        """The match total, between its games."""
        return f" (match {self.match.totals[name]})" if self.match.waiting else ""

    def _footnote(self) -> str:
        bonus, attested = self.match.setup.card.WIN_BONUS, self.session.sheet.attested_by
        if self.session.in_event and self.match.finished:
            return self.app.tournament.next_step
        if self.match.waiting:
            return what_wins(self.match)
        if attested:
            return f"Attested by {attested}"
        if self.of_match and bonus:
            return "Match totals include the Bonus Boxes"
        return f"The winner gets {bonus} in the Bonus Box" if bonus else "Not attested yet"

    def _go_back(self) -> None:
        self.app.put_away()
        if self.app.way_back:
            self.app.way_back()
