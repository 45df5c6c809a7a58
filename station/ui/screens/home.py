"""The first screen."""

from functools import partial

from hardware.buttons import Button
from hardware.system import kiosk, shut_down
from station.games import GAMES, Card
from station.games.setup import offered_games
from station.games.wording import describe_unfinished
from station.ui.app import App
from station.ui.screens.history import history_menu
from station.ui.screens.players import Players
from station.ui.screens.settings import settings_menu
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.menu import Dialog, Menu, MenuItem, confirm
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Keys, Speech, sentences

DIE_ICONS = {6: "square", 12: "pentagon"}


class Home(Menu):
    def __init__(self, app: App) -> None:
        def new(game: str, games: int) -> MenuItem:
            card = GAMES[game]
            about = card.ABOUT if games == 1 else _about_a_match(card)
            seat_players = partial(Players, app, game, games)
            label = card.TITLE if games == 1 else f"{card.TITLE} match"
            return MenuItem(
                label, lambda: self.open(seat_players()), about=about, icon=DIE_ICONS[card.FACES], verb="Play"
            )

        items = [
            *(new(game, games) for game, games in offered_games()),
            MenuItem(
                "Just roll",
                app.roll_freely,
                about="No sheet: each throw is called with its total, for any board game.",
                icon="again",
                verb="Roll",
            ),
            MenuItem(
                "History and players",
                lambda: self.open(history_menu(app)),
                about="Past games, players' records, and whether the dice are fair.",
                icon="chart",
            ),
            MenuItem(
                "Tournament and phones",
                lambda: self.open(app.tournament_menu()),
                about="Keep the score from a phone, or play in an event.",
                icon="crown",
            ),
            MenuItem(
                "Settings",
                lambda: self.open(settings_menu(app)),
                about="Turns, hints, sound, and setting up the camera.",
                icon="sliders",
            ),
            MenuItem(
                _leaving(), lambda: self.open(leave_dialog(app)), about="Every roll is already saved.", icon="power"
            ),
        ]
        if sheet := app.journal.unfinished(begun=True):
            about = describe_unfinished(sheet.match)
            carry_on = partial(app.take_up_stored, sheet.id)
            items.insert(0, MenuItem("Carry on", carry_on, about=about, icon="play", verb="Carry on"))
        super().__init__(items=items)
        self.app = app

    def keys(self) -> Keys:
        return {button: bind for button, bind in super().keys().items() if button is not Button.UNDO}

    def speech(self) -> Speech:
        return super().speech()._replace(heading=sentences("Dice Station", self.app.tournament.next_step))

    def draw(self, canvas: Canvas, area: Rect) -> None:
        side, area = area.cut_left(area.w * 0.5, 16)
        self.draw_list(canvas, area.middle(area.w, min(area.h, len(self.items()) * 60 - 6)))
        canvas.panel(side, theme.PANEL, 18)
        emblem, words = side.middle(side.w - 48, 330).cut_top(170, 14)
        x, y = emblem.centre
        widgets.die(canvas, Rect.around(x - 112, y + 34, 74), 6, 5)
        widgets.die(canvas, Rect.around(x + 112, y + 34, 74), 6, 6)
        widgets.die(canvas, Rect.around(x, y, 160), 12, 12, theme.GOLD)
        name, words = words.cut_top(60, 10)
        canvas.text("Dice Station", name, 50, bold=True, align="centre")
        canvas.paragraph(self.items()[self.index].about, words, 19, theme.MUTED, align="centre")
        canvas.paragraph(
            self.app.tournament.next_step, side.inset(16, 6).cut_bottom(44)[0], 17, theme.GOLD, align="centre"
        )


def _about_a_match(card: type[Card]) -> str:
    if card.WIN_BONUS:
        return f"Three games. Each win adds {card.WIN_BONUS} to the match total."
    return "Three games. The highest total wins."


def leave_dialog(app: App) -> Dialog:
    def switch_off() -> None:
        shut_down()
        app.notices.tell("Switching off. Pull the plug once the screen is dark.")

    text = "Every roll is saved. An unfinished game carries on next time."
    return confirm(f"{_leaving()}?", text, _leaving(), switch_off if kiosk() else app.stop)


def _leaving() -> str:
    return "Switch off" if kiosk() else "Quit"
