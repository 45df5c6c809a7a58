"""What the screens about the match on the table have in common."""

from station.games import Match
from station.ui.app import App
from station.ui.toolkit import theme
from station.ui.toolkit.screen import Screen


class MatchScreen(Screen):
    def __init__(self, app: App) -> None:
        assert app.session
        self.app, self.session = app, app.session

    @property
    def match(self) -> Match:
        return self.session.match

    @property
    def seats(self) -> dict[str, theme.Seat]:
        return theme.seats_for(self.match.seating)
