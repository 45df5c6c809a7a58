"""The end of a game or a match."""

from functools import partial

from hardware.buttons import Button
from station.games import TwelvzUpCard
from station.journal import Opened
from station.ui.app import Station
from station.ui.screens.insights import Swings, open_review
from station.ui.screens.loading import open_when_ready
from station.ui.screens.match_screen import AtTable
from station.ui.screens.sheet import GameSheet, MatchSheet, attest
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.menu import Item, Menu
from station.ui.toolkit.rect import Box
from station.ui.toolkit.screen import Bind, Keys


class Result(AtTable, Menu):
    def __init__(self, station: Station) -> None:
        AtTable.__init__(self, station)
        Menu.__init__(self)
        self.number = self.table.result_of or len(self.match.games)

    @property
    def of_match(self) -> bool:
        return self.match.finished and self.match.setup.games > 1

    def keys(self) -> Keys:
        keys = {key: bind for key, bind in Menu.keys(self).items() if key is not Button.UNDO} | self.table_keys()
        settled = self.match.finished and self.table.sheet.attested_by and not self.table.in_event
        if settled or self.station.way_back:  # a press that means "back" must not reopen an old game
            keys[Button.UNDO] = Bind("Back", self._go_back)
        return keys

    def items(self) -> list[Item]:
        station, table, match = self.station, self.table, self.match
        items = []
        if not match.finished:
            label = "Tie-breaker" if match.game.finished else f"Game {self.number + 1}"
            items.append(Item(label, partial(station.do, "next"), verb="Play on", icon="play"))
        elif not table.in_event and match.players:
            items.append(Item("Rematch", self._rematch, verb="Rematch", icon="again"))
        if not table.sheet.attested_by:
            items.append(Item("Attest", lambda: self.open(attest(station)), icon="pencil"))
        items.append(Item("Game sheet", lambda: self.open(GameSheet(station, self.number)), icon="sheet"))
        if match.setup.games > 1:
            items.append(Item("Match sheet", lambda: self.open(MatchSheet(station)), icon="sheet"))
        if match.setup.card is TwelvzUpCard:
            if station.settings.play.odds and len(match.seating) > 1:
                swings = partial(open_when_ready, station, partial(Swings, station, self.number))
                items.append(Item("The swings", swings, icon="chart"))
        elif station.settings.play.hints and not table.in_event:
            items.append(Item("Luck or skill?", partial(open_review, station), icon="chart"))
        return [*items, Item("Home", station.put_away, icon="home")] if match.finished else items

    def draw(self, canvas: Canvas, area: Box) -> None:
        side, area = area.cut_right(236, theme.GAP)
        self.draw_list(canvas, side)
        match, game = self.match, self.match.games[self.number - 1]
        winner = match.winner if self.of_match else game.winner
        totals = match.totals if self.of_match else {card.name: card.total for card in game.cards}
        ranked = sorted(totals, key=lambda name: (name != winner, name in match.withdrawn, -totals[name]))
        others = [name for name in ranked if name != winner]
        foot, area = area.cut_bottom(22, 6)
        canvas.text(self._footnote(), foot, 16, theme.MUTED, align="centre")
        rows = -(-len(others) // 2) if len(others) > 3 else len(others)
        rest, top = area.cut_bottom(min(area.h - 150, rows * 58 - 6), 10) if others else (area, area)
        self._draw_winner(canvas, top, winner, totals.get(winner or ""))
        cells = [cell for column in rest.columns(1 + (len(others) > 3), 6) for cell in column.rows(rows, 6)]
        for cell, name in zip(cells, others, strict=False):
            canvas.panel(cell, theme.PANEL, 10)
            gone = name in match.withdrawn
            figure, words = cell.inset(10, 0).cut_right(52, 4)
            widgets.player(canvas, words, self.seats[name], name, 20, theme.FAINT if gone else theme.TEXT)
            canvas.text("left" if gone else str(totals[name]), figure, 18 if gone else 26, bold=True, align="right")

    def _draw_winner(self, canvas: Canvas, box: Box, winner: str | None, total: int | None) -> None:
        canvas.panel(box, self.seats[winner].colour if winner else theme.MUTED, 16)
        box = box.middle(box.w - 36, min(box.h - 20, 230))
        if not winner:
            canvas.text("Nobody is left", box, 36, theme.NIGHT, True, "centre")
            return
        crown, box = box.cut_top(box.h * 0.34)
        name, line = box.cut_top(box.h * 0.6)
        canvas.icon("crown", crown, theme.NIGHT)
        for side in (-1, 1):
            mark = Box.around(crown.centre[0] + side * crown.h, crown.centre[1] + crown.h * 0.1, crown.h * 0.42)
            canvas.icon(self.seats[winner].symbol, mark, theme.NIGHT)
        canvas.name(winner, name, min(60, name.h * 0.8), theme.NIGHT, "centre")
        what = "the match" if self.of_match else f"game {self.number}" if self.match.setup.games > 1 else "the game"
        playoff = self.match.tie_break if self.of_match else self.match.games[self.number - 1].tie_break
        words = f"wins {what} with {total}{', after a tie-breaker' if playoff.heats else ''}"
        canvas.text(words, line, 26, theme.NIGHT, True, "centre")

    def _footnote(self) -> str:
        bonus, attested = self.match.setup.card.WIN_BONUS, self.table.sheet.attested_by
        if attested:
            return f"Attested by {attested}"
        if self.of_match:
            return "Match totals include the Bonus Boxes"
        return f"The winner gets {bonus} in the Bonus Box" if bonus else "Not attested yet"

    def _go_back(self) -> None:
        self.station.put_away()
        if self.station.way_back:
            self.station.way_back()

    def _rematch(self) -> None:
        old = self.table.sheet.opened
        self.station.start(Opened(game=old.game, players=tuple(self.match.players), rules=old.rules, games=old.games))
