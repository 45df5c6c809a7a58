"""What the screens about the match on the table have in common."""

from station.games import Match
from station.journal.statuses import absences
from station.ui.app import App
from station.ui.parts.evidence import Shot
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Action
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
        return self.app.seats_of(self.match.seating, self.session.sheet.id)

    @property
    def absences(self) -> dict[str, str]:
        return absences(self.session.sheet)

    @property
    def hint(self) -> Action | None:
        """Asks the coach, on a screen that can show its advice just now."""
        return None

    def shot(self, seq: int, moment: int | None = None) -> Shot:
        return Shot.stored(self.app.journal, self.session.sheet, seq, moment)
