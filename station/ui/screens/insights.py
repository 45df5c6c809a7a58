"""Looking back on a game: how the chances swung, and what was luck."""

from functools import partial

from hardware.buttons import Button
from station.insights.parts import coach_of, odds_of
from station.ui.app import App
from station.ui.parts.charts import chance_lines
from station.ui.screens.loading import open_when_ready
from station.ui.screens.match_screen import MatchScreen
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.menu import Menu, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Keys, Speech, sentences


class SwingsScreen(MatchScreen, Menu):
    def __init__(self, app: App, game: int) -> None:
        MatchScreen.__init__(self, app)
        self.odds = odds_of(self.match.setup.game)
        self.swings = self.odds.swings(self.match, game)
        self.chances = {name: [swing.chances[name] for swing in self.swings] for name in self.swings[0].chances}
        Menu.__init__(
            self, "The swings", [MenuItem(name, lambda: None, seat=self.seats[name]) for name in self.chances]
        )
        self.subtitle = "The chance of winning after every roll"
        self.index = max(enumerate(self.chances.values()), key=lambda each: each[1][-1])[0]

    def keys(self) -> Keys:
        return {button: bind for button, bind in Menu.keys(self).items() if button is not Button.CONFIRM}

    def speech(self) -> Speech:
        player = self.items()[self.index].label
        return Speech(self.title, sentences(player, self._biggest(player)))

    def draw(self, canvas: Canvas, area: Rect) -> None:
        names, area = area.cut_left(236, theme.GAP)
        self.draw_list(canvas, names)
        line, area = area.cut_bottom(24, 6)
        player = self.items()[self.index].label
        chance_lines(canvas, area, self.chances, [swing.round for swing in self.swings], self.seats, player)
        canvas.text(self._biggest(player), line, 17, theme.MUTED)

    def _biggest(self, player: str) -> str:
        own, percent = self.chances[player], self.odds.percent
        if len(own) < 2:
            return ""
        at = max(range(1, len(own)), key=lambda index: abs(own[index] - own[index - 1]))
        swing, change = self.swings[at], f"{percent(own[at - 1])} to {percent(own[at])}"
        whose = "own" if swing.player == player else "a rival's"
        return f"Biggest swing: {change}, on {whose} {swing.value} in round {swing.round}"


class ReviewScreen(MatchScreen, Menu):
    """One card against perfect play, with the costliest choices first."""

    def __init__(self, app: App, player: str) -> None:
        MatchScreen.__init__(self, app)
        card = self.match.game.card(player)
        self.review = coach_of(self.match.setup.game).review(card, self.session.sheet)
        self.slips = sorted((each for each in self.review.choices if each.cost >= 0.05), key=lambda each: -each.cost)
        rows = [
            MenuItem(f"Turn {slip.turn}, roll {slip.roll}", lambda: None, f"cost {slip.cost:.1f}")
            for slip in self.slips
        ]
        Menu.__init__(self, f"{player}: luck or skill?", rows)

    def keys(self) -> Keys:
        return {button: bind for button, bind in Menu.keys(self).items() if button is not Button.CONFIRM}

    @property
    def figures(self) -> dict[str, str]:
        review = self.review
        return {
            "perfect play averages": f"{review.par:.0f}",
            "the choices": _signed(-review.cost),
            "the dice": _signed(review.total - round(review.par) + round(review.cost)),
            "the score": str(review.total),
        }

    def speech(self) -> Speech:
        slip = self.slips[self.index] if self.slips else None
        advice = f"Chosen: {slip.made}. Best: {slip.best}" if slip else "Perfect play"
        heading = sentences(self.title, *(f"{label}: {figure}" for label, figure in self.figures.items()))
        return Speech(heading, sentences(Menu.speech(self).focus, advice))

    def draw(self, canvas: Canvas, area: Rect) -> None:
        figures = self.figures
        tiles, area = area.cut_top(84, theme.GAP)
        for tile, (label, figure) in zip(tiles.columns(len(figures), 8), figures.items(), strict=True):
            widgets.figure(canvas, tile, figure, label)
        if not self.slips:
            widgets.callout(canvas, area.cut_top(84)[0], "star", theme.GOLD, "Perfect play", "No choice cost anything")
            return
        listed, side = area.cut_left(area.w * 0.46, theme.GAP)
        self.draw_list(canvas, listed)
        slip = self.slips[self.index]
        canvas.panel(side, theme.PANEL)
        dice, side = side.inset(18, 14).cut_top(56, 10)
        widgets.dice(canvas, dice, self.match.setup.card.FACES, sorted(slip.dice))
        for row, label, text in zip(side.rows(2, most=76), ("Chosen", "Best"), (slip.made, slip.best), strict=True):
            heading, row = row.cut_top(24)
            canvas.text(label, heading, 16, theme.MUTED)
            canvas.text(text, row.cut_top(32)[0], 23, theme.GOOD if label == "Best" else theme.TEXT, bold=True)


def open_review(app: App) -> None:
    assert app.session
    game, seats = app.session.match.game, app.seats_of(app.session.match.seating, app.session.sheet.id)

    def show(player: str) -> None:
        open_when_ready(app, partial(ReviewScreen, app, player))

    if len(game.cards) == 1:
        show(game.order[0])
        return
    items = [
        MenuItem(card.name, partial(show, card.name), str(card.total), seat=seats[card.name]) for card in game.cards
    ]
    text = "Each card is set against a player who plays alone, and perfectly, for points."
    app.stack.push(Menu("Luck or skill?", items, text))


def _signed(points: float) -> str:
    return f"{round(points):+}".replace("-", "\N{MINUS SIGN}") if round(points) else "0"
