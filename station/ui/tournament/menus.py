"""The station's menus for events and phones."""

import json
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from hardware.disk import write_durably
from hardware.stick import new_file_on_stick
from station.games import GAMES, MAX_PLAYERS, Dice, Setup
from station.games.setup import offered_games
from station.journal import Filled, Journal, Sheet
from station.link import address
from station.tournament import disputes, rulings
from station.ui.toolkit.keyboard import Keyboard
from station.ui.toolkit.menu import Dialog, Menu, MenuItem, confirm
from station.ui.tournament import screens
from station.ui.tournament.screens import Digits, Poster

if TYPE_CHECKING:
    from station.desk.host import HostedDesk
    from station.ui.tournament.controller import TournamentController

ADDRESS_KEYS = ("1234567890.:-", "abcdefghijklm", "nopqrstuvwxyz")
SAME_NETWORK = "A phone must be on the same network as this station."


def event_menu(controller: "TournamentController") -> Menu:
    return Menu("Tournament and phones", lambda: [*_event_items(controller), *_phone_items(controller)])


def _spelt(digits: tuple[int, ...]) -> str:
    return "".join(map(str, digits))


def _phone_items(controller: "TournamentController") -> list[MenuItem]:
    def show_code() -> None:
        if controller.host:
            url = controller.host.server.url
            text = "Scan the code, or type the address, to follow the sheet live. Phones can only look."
            alone = address.LOOPBACK in url
            poster = Poster("Live sheet", f"{text} {SAME_NETWORK}", url.removeprefix("http://"), url)
            controller.stack.push(
                Dialog("No network", "Connect this station to Wi-Fi or a cable first.") if alone else poster
            )

    if not controller.share:
        about = "Anyone on this network can then see the live sheet and the players' history."
        return [MenuItem("Share with phones", partial(controller.set_sharing, True, show_code), "Off", about)]
    return [
        MenuItem("Show the QR code", show_code, about=SAME_NETWORK),
        MenuItem("Share with phones", partial(controller.set_sharing, False), "On", "Press to stop sharing."),
    ]


def _event_items(controller: "TournamentController") -> list[MenuItem]:
    push, uplink, host = controller.stack.push, controller.uplink, controller.host
    join = MenuItem(
        "Join an event", partial(_ask_code, controller, ""), about="Enter the code from the referee's page."
    )
    ask_address = Keyboard("The desk's address", partial(_ask_code_later, controller), rows=ADDRESS_KEYS, most=60)
    by_address = MenuItem("Join by address", partial(push, ask_address), about="For a desk on another port or network.")
    if not uplink:
        about = "This station keeps the standings too, and seats its tables one after another."
        return [join, by_address, MenuItem("Run an event here", partial(push, _new_event(controller)), about=about)]
    joined, seat, items = uplink.membership, uplink.seat, []
    status = f"This is {joined.station}{f', in {joined.event}' if joined.event else ''}."
    if seat and not (controller.session and controller.session.sheet.id == seat):
        items.append(
            MenuItem(
                "Back to the table", lambda: controller.app.take_up(controller.journal.sheet(seat)), about=joined.label
            )
        )
    if joined.hosting and host:
        if state := host.desk.state:
            items.append(MenuItem("Standings", lambda: push(screens.standings(state)), about=status))
        items.append(
            MenuItem("Referee", partial(_ask_password, controller, host), about="Rule, draw the next stage, or close.")
        )
    about = f"{status} {joined.label or 'It has no table just now'}.\n\nAfter a change of dice, faces are counted anew."
    swap = confirm("Are there other dice in the box?", "The change goes on the record.", "Yes", uplink.swap_die)
    items.append(MenuItem("Swap the dice", partial(push, swap), f"No. {joined.die}", about))
    if not joined.hosting:
        save = partial(
            controller.in_background, partial(_to_stick, controller.journal), lambda said: push(Dialog("Saved", said))
        )
        items.append(MenuItem("Results to a USB stick", save, about="To carry to the desk when there is no network."))
    if uplink.trouble and not joined.hosting:
        items += [join._replace(label="Join again"), by_address]
    if not seat or uplink.trouble:
        leave = confirm(
            "Leave the event?", "The stored games stay.", "Leave", partial(controller.in_background, controller.leave)
        )
        items.append(MenuItem("Leave the event", partial(push, leave), about=status))
    return items


def _ask_code(controller: "TournamentController", desk: str) -> None:
    def joined(_: None) -> None:
        controller.stack.push(
            Dialog("Joined", "The seats will appear here when the referee has drawn them.", icon="confirm")
        )

    def entered(digits: tuple[int, ...]) -> None:
        controller.in_background(partial(controller.join, _spelt(digits), desk), joined)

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


def _new_event(controller: "TournamentController") -> Menu:
    def hosted(begin: Callable[["HostedDesk"], object], password: str) -> None:
        assert controller.host
        menu.close()
        url = controller.host.server.url if controller.share else ""
        if not password:
            controller.stack.push(Dialog("An event is open here already", "It goes on, with its own password."))
            return
        text = "Write down the referee's password: it is not shown again."
        text += " On a phone, scan the code and choose Referee." if url else ""
        then = partial(
            controller.in_background, partial(begin, controller.host)
        )  # or the first seats would cover the password
        controller.stack.push(Poster("For the referee", text, password, url, then))

    def start(setup: Setup, players: list[str]) -> None:
        controller.in_background(controller.host_event, partial(hosted, lambda host: host.open_event(setup, players)))

    def from_a_phone() -> None:
        controller.set_sharing(
            True, partial(controller.in_background, controller.host_event, partial(hosted, lambda _: None))
        )

    def choose(game: str, games: int) -> MenuItem:
        card = GAMES[game]
        setup = Setup(game, ("Red",), card.own_rules(controller.app.settings.play.house_rules), games)
        label = card.TITLE
        if card.MATCHES:
            label += ", one game" if games == 1 else " match"
        about = f"Heats at tables of up to {MAX_PLAYERS}, then a final."
        return MenuItem(label, lambda: menu.open(_choose_players(controller, partial(start, setup))), about=about)

    about = f"Any format, a roster from a spreadsheet, and pictures in a dispute. {SAME_NETWORK}"
    games = [choose(game, games) for game, games in offered_games()]
    menu = Menu("Run an event here", [*games, MenuItem("Set it up on a phone", from_a_phone, about=about)])
    return menu


def _choose_players(controller: "TournamentController", start: Callable[[list[str]], object]) -> Menu:
    absent: set[str] = set()

    def items() -> list[MenuItem]:
        names = controller.journal.players()
        playing = [name for name in names if name not in absent]
        begin = [MenuItem(f"Start with {len(playing)} players", partial(start, playing))] if len(playing) > 1 else []
        add = MenuItem(
            "Add a name", lambda: controller.stack.push(Keyboard("A new player", controller.journal.save_player))
        )
        toggles = (
            MenuItem(
                name,
                partial(absent.symmetric_difference_update, {name}),
                "Out" if name in absent else "In",
                verb="Change",
            )
            for name in names
        )
        return [add, *begin, *toggles]

    return Menu("Who is playing?", items)


def _ask_password(controller: "TournamentController", host: "HostedDesk") -> None:
    def entered(digits: tuple[int, ...]) -> None:
        host.desk.access.check_password(_spelt(digits), "buttons")
        controller.stack.push(_referee_menu(controller, host))

    controller.stack.push(Digits("Referee", "Enter the referee's password.", 8, entered, secret=True))


def _what_instead(sheet: Sheet, throw: int, change: Callable[..., object]) -> Menu | Digits:
    """Asks for the dice of a disputed roll, or for another of the boxes that were open."""
    entry, card = sheet.entry(throw), sheet.match.setup.card
    if not isinstance(entry, Filled):
        count = len(getattr(entry, "dice", ())) or card.DICE
        return Digits("Change the roll", "What did the dice show?", count, change, range(1, card.FACES + 1))

    def choose(box: str) -> None:
        menu.close()
        change(box=box)

    choices = next((move.place.choices for move in sheet.moves if move.item.seq == throw), {})
    menu = Menu(
        f"Change the {card.CHOICE_NAME}",
        [MenuItem(card.CHOICES[box], partial(choose, box), str(points)) for box, points in choices.items()],
    )
    return menu


def _referee_menu(controller: "TournamentController", host: "HostedDesk") -> Menu:
    """Each choice closes it, so the password is needed for the next."""

    def once(action: Callable[[], object]) -> Callable[[], object]:
        def act() -> None:
            menu.close()
            action()

        return act

    def rule(table: str, throw: int | None, decision: rulings.Decision, dice: Dice = (), box: str = "") -> None:
        ruling = rulings.Ruling(decision, throw, dice, box, reason="Seen at the table")
        effect = rulings.preview(host.desk.present, ordered := rulings.rule(host.desk.present, table, ruling))
        changes = (f"{name} goes from {old} to {new}." for name, (old, new) in effect.totals.items())
        text = " ".join((*changes, *effect.consequences)) or "No total changes."
        controller.stack.push(
            confirm(ordered.order.summary, text, "Rule so", partial(host.desk.decide, lambda _: ordered))
        )

    items, state = [], host.desk.present
    if (session := controller.session) and session.sheet.dispute:
        throw = disputes.disputed_throw(session.sheet)
        decide = partial(rule, session.sheet.id, throw)
        items.append(MenuItem("Uphold", once(partial(decide, "uphold"))))
        if throw:
            change = _what_instead(session.sheet, throw, partial(decide, "change"))
            again = "Have it chosen again" if isinstance(session.sheet.entry(throw), Filled) else "Order a re-roll"
            items.append(MenuItem(change.title, once(partial(controller.stack.push, change))))
            items.append(MenuItem(again, once(partial(decide, "reroll"))))
    stages = state.event.plan.stages[state.event.stage + 1 :]
    if stages and not state.event.closed:
        items.append(MenuItem(f"Draw: {stages[0].name}", once(host.draw_next)))
    close = confirm("Close the event?", "Its results stay stored.", "Close it", partial(host.desk.set_closed, True))
    menu = Menu("Referee", [*items, MenuItem("Close the event", once(partial(controller.stack.push, close)))])
    return menu
