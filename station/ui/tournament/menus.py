"""The station's menus for events and phones."""

import json
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from hardware.disk import write_durably
from hardware.stick import new_file_on_stick
from station.desk.access import PASSWORD_DIGITS
from station.games import GAMES, MAX_PLAYERS, Setup
from station.games.setup import offered_games
from station.journal import Journal
from station.link import address
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.digits import Digits
from station.ui.toolkit.keyboard import FIGURES, Keyboard
from station.ui.toolkit.menu import Dialog, Menu, MenuItem, confirm
from station.ui.toolkit.poster import Poster
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Speech, sentences
from station.ui.tournament.controller import NEW_PASSWORD
from station.ui.tournament.phones import SAME_NETWORK, phone_items, with_sharing
from station.ui.tournament.progress import SETTING_UP, Progress, of_event, of_table
from station.ui.tournament.referee import referee_items
from station.ui.tournament.screens import StandingsScreen

if TYPE_CHECKING:
    from station.desk.host import HostedDesk
    from station.link.uplink import Uplink
    from station.ui.tournament.controller import TournamentController


class EventMenu(Menu):
    def __init__(self, controller: "TournamentController") -> None:
        super().__init__("Tournament and phones")
        self.controller = controller

    def items(self) -> list[MenuItem]:
        controller, uplink = self.controller, self.controller.uplink
        self.subtitle = uplink.membership.event if uplink else ""
        if uplink:
            return [*_event_items(controller, uplink), *phone_items(controller), *_leaving_items(controller, uplink)]
        about = "This station keeps the standings too, and seats its tables one after another."
        host = MenuItem("Run an event here", lambda: self.open(_new_event(controller)), about=about, icon="crown")
        return [*phone_items(controller), host, *_joining_items(controller, "Join an event")]

    def speech(self) -> Speech:
        speech = super().speech()
        return speech._replace(heading=sentences(speech.heading, self.controller.next_step))

    def draw(self, canvas: Canvas, area: Rect) -> None:
        controller, self.illustration = self.controller, None
        if uplink := controller.uplink:
            line, area = area.cut_top(48, 8)
            widgets.callout(canvas, line, "play", theme.GOLD, controller.next_step)
            host, sheet = controller.own_desk, controller.journal.sheet(uplink.seat) if uplink.seat else None
            self.illustration = (of_event(host.desk.present) if host else of_table(sheet)).draw
        super().draw(canvas, area)


def _joining_items(controller: "TournamentController", label: str) -> list[MenuItem]:
    ask_address = Keyboard("The desk's address", partial(_ask_code_later, controller), page=FIGURES, most=60)
    about, elsewhere = "Enter the code from the referee's page.", "For a desk on another port or network."
    return [
        MenuItem(label, partial(_ask_code, controller, ""), about=about, icon="plus"),
        MenuItem("Join by address", partial(controller.stack.push, ask_address), about=elsewhere, icon="pencil"),
    ]


def _event_items(controller: "TournamentController", uplink: "Uplink") -> list[MenuItem]:
    push, joined, seat, items = controller.stack.push, uplink.membership, uplink.seat, []
    if seat and not (controller.session and controller.session.sheet.id == seat):
        take_up = partial(controller.app.take_up, controller.journal.sheet(seat))
        items.append(MenuItem("Back to the table", take_up, about=joined.label, icon="play"))
    if host := controller.own_desk:
        standings = MenuItem(
            "Standings",
            lambda: push(StandingsScreen(host.desk.present, controller.next_step, controller.app.seat_of)),
            about="Who leads, and who goes through.",
            icon="chart",
        )
        items += [standings, *referee_items(controller, host)]
    about = f"This is {joined.station}. After a change of dice, faces are counted anew."
    swap = confirm("Are there other dice in the box?", "The change goes on the record.", "Yes", uplink.swap_die)
    items.append(MenuItem("Swap the dice", partial(push, swap), f"No. {joined.die}", about, icon="again"))
    if not joined.hosting:
        save = partial(
            controller.in_background, partial(_to_stick, controller.journal), lambda said: push(Dialog("Saved", said))
        )
        about = "To carry to the desk when there is no network."
        items.append(MenuItem("Results to a USB stick", save, about=about, icon="sheet"))
    return items


def _leaving_items(controller: "TournamentController", uplink: "Uplink") -> list[MenuItem]:
    items = _joining_items(controller, "Join again") if uplink.trouble and not uplink.membership.hosting else []
    leave = partial(controller.in_background, controller.leave)
    ask = partial(controller.stack.push, confirm("Leave the event?", "The stored games stay.", "Leave", leave))
    why_not = "This station has a table to finish." if uplink.seat and not uplink.trouble else ""
    return [*items, MenuItem("Leave the event", ask, about="The stored games stay.", icon="home", why_not=why_not)]


def _ask_code(controller: "TournamentController", desk: str) -> None:
    def joined(_: None) -> None:
        controller.stack.push(
            Dialog("Joined", "The seats will appear here when the referee has drawn them.", icon="confirm")
        )

    def entered(code: str) -> None:
        controller.in_background(partial(controller.join, code, desk), joined)

    controller.stack.push(Digits("Join an event", "Enter the code from the referee's page.", address.LENGTH, entered))


def _ask_code_later(controller: "TournamentController", desk: str) -> None:
    """The keyboard closes whatever lies over it, so the next screen has to come after."""
    controller.in_background(partial(address.desk_at, desk, controller.port), partial(_ask_code, controller))


def _to_stick(journal: Journal) -> str:
    from station.tournament.archive import journals_as_json

    events = [match for match in journal.listings() if match.event]
    sheets = [journal.sheet(match.id) for match in events if match.event == events[0].event]
    with new_file_on_stick("dice-station-results", ".json") as path:
        write_durably(path, json.dumps(journals_as_json(sheets)).encode())
    return f"The results are in {path.name}. The stick can be pulled out now."


def _host(controller: "TournamentController", then: Callable[[str], object]) -> None:
    """A new password opens earlier events too, so it takes the old one."""

    def begin(old_password: str = "") -> None:
        controller.in_background(partial(controller.host_event, old_password), then)

    def ask(needed: bool) -> None:
        if needed:
            about = f"Enter the last event's password. If it is lost, {NEW_PASSWORD}."
            controller.stack.push(Digits("Referee", about, PASSWORD_DIGITS, begin, secret=True))
        else:
            begin()

    controller.in_background(controller.needs_old_password, ask)


def _new_event(controller: "TournamentController") -> Menu:
    def hosted(begin: Callable[["HostedDesk"], object], password: str) -> None:
        assert controller.host
        menu.close()
        url = controller.host.server.url if controller.share else ""
        if not password:
            controller.stack.push(Dialog("An event is open here already", "It goes on, with its own password."))
            return
        text = "On a phone, the referee scans the code and chooses Referee.\n\n" if url else ""
        text += "Next come the seats. Write down the referee's password first: it is not shown again."
        then = partial(
            controller.in_background, partial(begin, controller.host)
        )  # or the first seats would cover the password
        controller.stack.push(Poster("For the referee", text, password, url, then))

    def start(setup: Setup, players: list[str]) -> None:
        _host(controller, partial(hosted, lambda host: host.open_event(setup, players)))

    def from_a_phone() -> None:
        with_sharing(controller, partial(_host, controller, partial(hosted, lambda _: None)))

    def choose(game: str, games: int) -> MenuItem:
        card = GAMES[game]
        setup = Setup(game, ("Red",), card.own_rules(controller.app.settings.play.house_rules), games)
        label = card.TITLE
        if card.MATCHES:
            label += ", one game" if games == 1 else " match"
        about = f"Heats at tables of up to {MAX_PLAYERS}, then a final."
        return MenuItem(
            label, lambda: menu.open(_choose_players(controller, partial(start, setup))), about=about, icon="crown"
        )

    about = f"Any format, a roster from a spreadsheet, and pictures in a dispute. {SAME_NETWORK}"
    games = [choose(game, games) for game, games in offered_games()]
    menu = Menu(
        "Run an event here", [*games, MenuItem("Set it up on a phone", from_a_phone, about=about, icon="phone")]
    )
    menu.illustration = Progress(SETTING_UP, 0).draw
    return menu


def _choose_players(controller: "TournamentController", start: Callable[[list[str]], object]) -> Menu:
    app, absent = controller.app, set[str]()
    app.lineup.give_looks(app.lineup.saved())

    def add(name: str) -> None:
        if name:
            controller.journal.save_player(app.lineup.meet(name))  # which by itself saves no colour's name

    def items() -> list[MenuItem]:
        names = controller.journal.players()
        playing = [name for name in names if name not in absent]
        begin = MenuItem(f"Start with {len(playing)} players", partial(start, playing), icon="play", verb="Start")
        new = Keyboard("A new player", add)
        toggles = (
            MenuItem(
                name,
                partial(absent.symmetric_difference_update, {name}),
                "out" if name in absent else "in",
                seat=app.seat_of(name),
                verb="Put in" if name in absent else "Leave out",
            )
            for name in names
        )
        return [
            begin._replace(why_not="An event takes two players or more." if len(playing) < 2 else ""),
            MenuItem("Add a name", partial(controller.stack.push, new), icon="plus"),
            *toggles,
        ]

    menu = Menu("Who is playing?", items, "Next: the referee's password, and then the seats of the heats.")
    menu.illustration = Progress(SETTING_UP, 1).draw
    return menu
