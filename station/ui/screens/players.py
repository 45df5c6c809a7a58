"""Who plays: seating a new match without typing, and comings and goings during one."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial

from hardware.buttons import Button
from station.games import GAMES, MAX_PLAYERS, Attending, check_players, name_key
from station.journal import Attended, Joined, Opened
from station.ui.app import App
from station.ui.parts.scores import ABSENCES
from station.ui.screens.match_screen import MatchScreen
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.keyboard import Keyboard
from station.ui.toolkit.menu import Dialog, Menu, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen


class Players(Menu):
    """The seats on the left, clockwise; on the right, who may take one."""

    def __init__(self, app: App, game: str, games: int = 1, rules: Collection[str] | None = None) -> None:
        super().__init__(GAMES[game].TITLE + " match" * (games > 1))
        self.app, self.game, self.games = app, game, games
        self.subtitle = "Seat the players clockwise"
        self.seated = list(app.seats or (seat.name for seat in theme.SEATS[:2]))
        self.rules = set(app.settings.play.house_rules if rules is None else rules) & set(GAMES[game].HOUSE_RULES)
        self._names = _candidates(app, self.seated)

    def keys(self) -> Keys:
        return super().keys() | ({Button.MENU: Bind("Start", self._start)} if self.seated else {})

    def items(self) -> list[MenuItem]:
        seats = theme.seats_for(self.seated)
        colours = {seat.name: seat for seat in theme.SEATS}
        items = [MenuItem("Start", self._start, f"{len(self.seated)} seated", verb="Start", icon="play")]
        if GAMES[self.game].HOUSE_RULES:
            items.append(MenuItem("House rules", self._choose_rules, str(len(self.rules) or "none"), icon="sliders"))
        items.append(MenuItem("New name", lambda: self.open(_new_name(self.app, self._add)), icon="plus"))
        for name in self._names:
            place = f"seat {self.seated.index(name) + 1}" if name in seats else ""
            seat, verb = seats.get(name) or colours.get(name), "Leave seat" if place else "Take a seat"
            items.append(MenuItem(name, partial(self._toggle, name), place, seat=seat, verb=verb, icon="people"))
        return items

    def draw(self, canvas: Canvas, area: Rect) -> None:
        side, area = area.cut_left(area.w * 0.5, theme.GAP)
        self.draw_list(canvas, area)
        seats = theme.seats_for(self.seated)
        left, right = (column.rows(MAX_PLAYERS // 2, 8) for column in side.columns(2, 8))
        for index, cell in enumerate([left[0], *right, *left[:0:-1]]):  # clockwise from the top left
            taken = index < len(self.seated)
            canvas.panel(cell, theme.RAISED if taken else theme.FELT, 12, None if taken else theme.PANEL)
            top, name = cell.inset(12, 8).cut_top((cell.h - 16) / 2)
            canvas.text(str(index + 1), top, 17, theme.MUTED if taken else theme.FAINT, True, "right")
            if taken:
                widgets.badge(canvas, top.cut_left(min(34, top.h))[0], seats[self.seated[index]])
                canvas.name(self.seated[index], name, 22)
                canvas.touch(cell, partial(self._toggle, self.seated[index]))

    def _add(self, name: str) -> None:
        name = next((known for known in self._names if name_key(known) == name_key(name)), name)
        if name not in self._names:
            self._names.insert(0, name)
        if name not in self.seated:
            self._toggle(name)

    def _toggle(self, name: str) -> None:
        if name in self.seated:
            self.seated.remove(name)
        elif len(self.seated) < MAX_PLAYERS:
            self.seated.append(name)
        else:
            self.app.notices.tell(f"All {MAX_PLAYERS} seats are taken")

    def _choose_rules(self) -> None:
        card = GAMES[self.game]

        def toggle(rule: str) -> None:
            self.rules ^= {rule}
            self.rules -= set(card.rivals_of(rule))
            for_other_games = set(self.app.settings.play.house_rules) - set(card.HOUSE_RULES)
            self.app.change_settings({"play.house_rules": sorted(self.rules | for_other_games)})

        def items() -> list[MenuItem]:
            return [
                MenuItem(
                    rule.label, partial(toggle, key), "on" if key in self.rules else "off", rule.about, verb="Change"
                )
                for key, rule in card.RULE_OPTIONS.items()
            ]

        self.open(Menu("House rules", items))

    def _start(self) -> None:
        if not self.seated:
            self.app.notices.tell("Somebody must take a seat first")
            return
        rules = tuple(sorted(self.rules))
        self.app.start(Opened(game=self.game, players=tuple(self.seated), rules=rules, games=self.games))


class Attendance(MatchScreen, Menu):
    def __init__(self, app: App) -> None:
        MatchScreen.__init__(self, app)
        text = "Whoever steps out is skipped, and plays the missed turns on coming back. So does anyone who joins late."
        Menu.__init__(self, "Players", text=text)

    def items(self) -> list[MenuItem]:
        match, may_edit = self.match, not self.session.in_event
        items = [
            MenuItem(name, partial(self._offer, name), ABSENCES.get(match.status(name), ""), seat=seat)
            for name, seat in self.seats.items()
            if may_edit or name not in match.withdrawn
        ]
        if may_edit and len(match.seating) < MAX_PLAYERS:
            items.append(MenuItem("Somebody joins", self._choose_newcomer, icon="plus"))
        return items

    def _offer(self, name: str) -> None:
        changes: dict[Attending, str] = {"playing": "Come back", "away": "Step out for now"}
        if not self.session.in_event:
            changes["withdrawn"] = "Leave the match"
        answers = [
            MenuItem(label, partial(self.app.write, Attended(player=name, status=status)))
            for status, label in changes.items()
            if status != self.match.status(name)
        ]
        text = "Whoever leaves keeps their rolls, but cannot win."
        if self.match.setup.card.TURNS:
            text = f"The game cannot end while somebody has only stepped out. {text}"
        self.open(Dialog(name, text, MenuItem("No change", lambda: None), *answers, icon="people"))

    def _choose_newcomer(self) -> None:
        def join(name: str) -> None:
            self.app.write(Joined(player=name))
            menu.close()

        playing = set(map(name_key, self.match.seating))
        names = [name for name in _candidates(self.app, ()) if name_key(name) not in playing]
        new = MenuItem("New name", lambda: self.open(_new_name(self.app, join)), icon="plus")
        menu = Menu("Who joins?", [new, *(MenuItem(name, partial(join, name), icon="people") for name in names)])
        self.open(menu)


def _candidates(app: App, seated: Collection[str]) -> list[str]:
    """Those seated, the saved names, then the colours, each once."""
    names: dict[str, str] = {}
    for name in (*seated, *sorted(app.journal.players(), key=name_key), *(seat.name for seat in theme.SEATS)):
        names.setdefault(name_key(name), name)
    return list(names.values())


def _new_name(app: App, use: Callable[[str], object]) -> Screen:
    def done(name: str) -> None:
        if not name:
            return
        check_players((name,))
        use(name)
        with suppress(OSError):  # on a full disk the name still serves for this game
            app.journal.save_player(name)

    return Keyboard("A new name", done)
