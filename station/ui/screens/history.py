"""Past games, each player's record, and whether the dice are fair."""

from collections.abc import Callable
from functools import partial

from hardware.buttons import Button
from station.games import GAMES, name_key
from station.games.catalogue import title_of
from station.insights.fairness import DieCheck, check_dice
from station.insights.history import Career, careers
from station.journal import Listing
from station.journal.anonymous import is_former
from station.journal.clock import local_date
from station.journal.statuses import LEFT
from station.journal.summary import state_of
from station.ui.app import App
from station.ui.parts.charts import face_counts
from station.ui.screens.loading import open_when_ready
from station.ui.screens.person import Person
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.menu import Browser, Menu, MenuItem, confirm
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, sentences

PAGE = 50  # games fetched at a time
VERDICTS = {
    "too few rolls": ("question", theme.ASK),
    "looks fair": ("confirm", theme.GOOD),
    "suspect": ("warning", theme.WARN),
}


def history_menu(app: App) -> Menu:
    def item(label: str, screen: Callable[[App], Menu], icon: str, about: str) -> MenuItem:
        return MenuItem(label, partial(open_when_ready, app, partial(screen, app)), about=about, icon=icon)

    items = [
        item("Games", Games, "sheet", "Open any sheet again, or carry on an unfinished game."),
        item(
            "Players",
            Careers,
            "people",
            "Wins, averages and head to head. Rename, merge or delete a player, or change a colour.",
        ),
        item("Are the dice fair?", Fairness, "chart", "How often each face has come up."),
    ]
    return Menu("History", items)


class Games(Browser):
    empty = "No game has been played yet"

    def __init__(self, app: App) -> None:
        super().__init__("Games")
        self.app, self.stored = app, len(app.journal)
        self.subtitle = f"{self.stored:,} stored"
        self.listings: list[Listing] = []
        self._rows: list[MenuItem] = []

    def items(self) -> list[MenuItem]:
        if self.index >= len(self.listings) - 8 and len(self.listings) < self.stored:
            page = self.app.journal.listings(PAGE, len(self.listings))
            self.listings += page
            self._rows += map(self._row, page)
        return self._rows

    def keys(self) -> Keys:
        keys = super().keys()
        if self._rows:
            ask = partial(
                confirm, "Delete this game?", "Its scores and pictures go for good.", "Yes, delete", self._delete
            )
            keys[Button.MENU] = Bind("Delete", lambda: self.open(ask()))
        return keys

    def describe_selected(self) -> str:
        listing = self.listings[self.index]
        return sentences(state_of(listing), *(f"{name}, {result}" for name, result in _results(listing).items()))

    def draw_selected(self, canvas: Canvas, rect: Rect) -> None:
        listing = self.listings[self.index]
        canvas.panel(rect, theme.PAPER)
        heading, rect = rect.inset(16, 8).cut_top(32)
        state = "Attested" if listing.attested_by else state_of(listing).capitalize()
        canvas.text(" · ".join(filter(None, (state, listing.event))), heading, 17, theme.PENCIL, bold=True)
        seats = self.app.seats_of(listing.players)
        results = _results(listing)
        for row, (name, result) in zip(rect.rows(len(results), most=52), results.items(), strict=True):
            canvas.fill(row._replace(h=1), theme.RULE)
            total, row = row.cut_right(max(56, canvas.measure(result, 16, True)), 4)
            crown, row = row.cut_right(22, 4)
            widgets.player(canvas, row, seats[name], name, 20, theme.INK)
            canvas.text(result, total, 23, theme.INK, True, "right")
            if name == listing.winner:
                canvas.icon("crown", crown, theme.INK)

    def _delete(self) -> None:
        self.app.journal.delete(self.listings[self.index].id)
        del self.listings[self.index], self._rows[self.index]
        self.stored -= 1
        self.subtitle, self.index = f"{self.stored:,} stored", max(0, min(self.index, self.stored - 1))

    def _take_up(self, listing: Listing) -> None:
        self.app.take_up_stored(listing.id)
        self.app.way_back = self._reopen if listing.finished else None

    def _reopen(self) -> None:
        again = Games(self.app)
        while len(again.items()) <= self.index < again.stored:
            again.index = len(again.listings)
        again.index = self.index
        self.open(history_menu(self.app))
        self.open(again)

    def _row(self, listing: Listing) -> MenuItem:
        label, verb = (
            title_of(listing.game) + (" match" if listing.games > 1 else ""),
            "Open" if listing.finished else "Carry on",
        )
        return MenuItem(label, partial(self._take_up, listing), local_date(listing.started), verb=verb)


class Careers(Browser):
    empty = "Nobody has finished a game yet"
    list_share = 0.38

    def __init__(self, app: App) -> None:
        super().__init__("Players")
        self.app, self._kind = app, 0
        self._load()

    def items(self) -> list[MenuItem]:
        return self._rows

    def keys(self) -> Keys:
        keys = super().keys()
        if self._rows:
            keys[Button.MENU] = Bind(
                "Edit", lambda: self.open(Person(self.app, self._rows[self.index].label, self._load))
            )
            if len(self._careers[self.index]) < 2:
                del keys[Button.CONFIRM]
        return keys

    def describe_selected(self) -> str:
        return sentences(
            *(
                f"{title_of(each.game)}: won {each.wins} of {each.games}, best {each.best}"
                for each in self._careers[self.index]
            )
        )

    def draw_selected(self, canvas: Canvas, rect: Rect) -> None:
        canvas.panel(rect, theme.PANEL)
        rect, played = rect.inset(16, 10), self._careers[self.index]
        if not played:
            canvas.text("No finished game yet", rect, 21, theme.MUTED, align="centre")
            return
        career = played[self._kind % len(played)]
        heading, rect = rect.cut_top(32, 6)
        canvas.text(GAMES[career.game].TITLE, heading, 23, theme.GOLD, bold=True)
        figures = {"games": career.games, "wins": career.wins, "average": round(career.average), "best": career.best}
        figures |= {"best match": career.best_match} if career.best_match else {}
        tiles, rect = rect.cut_top(76, 10)
        for tile, (label, figure) in zip(tiles.columns(len(figures), 6), figures.items(), strict=True):
            widgets.figure(canvas, tile, str(figure), label)
        heading, rect = rect.cut_top(26)
        if career.rivals:
            canvas.text("Head to head: ahead, behind, level", heading, 16, theme.MUTED)
        for row, (rival, met) in zip(rect.rows(int(rect.h // 32)), career.rivals.items(), strict=False):
            score, row = row.cut_right(150, 6)
            canvas.name(rival, row, 19)
            for cell, count in zip(score.columns(3), (met.won, met.lost, met.tied), strict=True):
                canvas.text(str(count), cell, 19, align="right")

    def _load(self) -> None:
        journal = self.app.journal
        found: dict[str, tuple[str, list[Career]]] = {}
        for career in careers(journal.outcomes()):
            found.setdefault(name_key(career.name), (career.name, []))[1].append(career)
        for name in (*journal.players(), *(name for match in journal.listings() for name in match.players)):
            found.setdefault(name_key(name), (name, []))
        leaving = set(map(name_key, journal.erasure.names))
        found = {key: each for key, each in found.items() if key not in leaving and not is_former(each[0])}
        self._careers = [played for _, played in found.values()]
        self._rows = [
            MenuItem(name, self._other_game, verb="Other game", seat=self.app.seat_of(name))
            for name, _ in found.values()
        ]

    def _other_game(self) -> None:
        self._kind += 1


class Fairness(Browser):
    empty = "No die has been rolled yet"
    list_share = 0.3

    def __init__(self, app: App) -> None:
        self.checks = check_dice(app.journal.tallies())
        rows = [MenuItem(check.die + (" by hand" if check.by_hand else ""), lambda: None) for check in self.checks]
        super().__init__("Are the dice fair?", rows)

    def keys(self) -> Keys:
        return {button: bind for button, bind in super().keys().items() if button is not Button.CONFIRM}

    def describe_selected(self) -> str:
        return self.checks[self.index].text

    def draw_selected(self, canvas: Canvas, rect: Rect) -> None:
        check = self.checks[self.index]
        verdict, rect = rect.cut_bottom(80, 10)
        face_counts(canvas, rect, check.counts)
        widgets.callout(canvas, verdict, *VERDICTS[check.verdict], check.verdict.capitalize(), _why(check))


def _results(listing: Listing) -> dict[str, str]:
    """The winner first, and last any who left."""
    left, totals = listing.withdrawn, listing.totals
    ranked = sorted(listing.players, key=lambda name: (name != listing.winner, name in left, -totals[name]))
    return {name: listing.statuses.get(name, LEFT) if name in left else str(totals[name]) for name in ranked}


def _why(check: DieCheck) -> str:
    """The check's sentence, less the verdict that it opens with."""
    why = check.text.partition(": ")[2] or f"After {check.rolls:,} rolls."
    return why[0].upper() + why[1:]
