"""The station's menus for events and phones."""

import json
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from hardware.disk import write_durably
from hardware.stick import new_file_on_stick
from station.games import BOX_NAMES, MAX_PLAYERS, Dice, Setup
from station.journal import Filled, Journal, Sheet
from station.link import address
from station.tournament import disputes, rulings
from station.ui.toolkit.keyboard import Keyboard
from station.ui.toolkit.menu import Dialog, Item, Menu, confirm
from station.ui.tournament import screens
from station.ui.tournament.screens import Digits, Poster

if TYPE_CHECKING:
    from station.desk.host import Host
    from station.ui.tournament.controller import Steward

ADDRESS_KEYS = ("1234567890.:-", "abcdefghijklm", "nopqrstuvwxyz")
SAME_NETWORK = "A phone must be on the same network as this station."


def event_menu(steward: "Steward") -> Menu:
    return Menu("Tournament and phones", lambda: [*_event_items(steward), *_phone_items(steward)])


def _spelt(digits: tuple[int, ...]) -> str:
    return "".join(map(str, digits))


def _phone_items(steward: "Steward") -> list[Item]:
    def show_code() -> None:
        if steward.host:
            url = steward.host.server.url
            text = "Scan the code, or type the address, to follow the sheet live. Phones can only look."
            alone = address.LOOPBACK in url
            poster = Poster("Live sheet", f"{text} {SAME_NETWORK}", url.removeprefix("http://"), url)
            steward.stack.push(
                Dialog("No network", "Connect this station to Wi-Fi or a cable first.") if alone else poster
            )

    if not steward.share:
        about = "Anyone on this network can then see the live sheet and the players' history."
        return [Item("Share with phones", partial(steward.set_sharing, True, show_code), "Off", about)]
    return [
        Item("Show the QR code", show_code, about=SAME_NETWORK),
        Item("Share with phones", partial(steward.set_sharing, False), "On", "Press to stop sharing."),
    ]


def _event_items(steward: "Steward") -> list[Item]:
    push, uplink, host = steward.stack.push, steward.uplink, steward.host
    join = Item("Join an event", partial(_ask_code, steward, ""), about="Enter the code from the referee's page.")
    ask_address = Keyboard("The desk's address", partial(_ask_code_later, steward), rows=ADDRESS_KEYS, most=60)
    by_address = Item("Join by address", partial(push, ask_address), about="For a desk on another port or network.")
    if not uplink:
        about = "This station keeps the standings too, and seats its tables one after another."
        return [join, by_address, Item("Run an event here", partial(push, _new_event(steward)), about=about)]
    joined, seat, items = uplink.membership, uplink.seat, []
    status = f"This is {joined.station}{f', in {joined.event}' if joined.event else ''}."
    if seat and not (steward.table and steward.table.sheet.id == seat):
        items.append(Item("Back to the table", lambda: steward.play(steward.journal.sheet(seat)), about=joined.label))
    if joined.hosting and host:
        if state := host.desk.state:
            items.append(Item("Standings", lambda: push(screens.standings(state)), about=status))
        items.append(
            Item("Referee", partial(_ask_password, steward, host), about="Rule, draw the next stage, or close.")
        )
    about = f"{status} {joined.label or 'It has no table just now'}.\n\nAfter a change of dice, faces are counted anew."
    swap = confirm("Are there other dice in the box?", "The change goes on the record.", "Yes", uplink.swap_die)
    items.append(Item("Swap the dice", partial(push, swap), f"No. {joined.die}", about))
    if not joined.hosting:
        save = partial(steward.errand, partial(_to_stick, steward.journal), lambda said: push(Dialog("Saved", said)))
        items.append(Item("Results to a USB stick", save, about="To carry to the desk when there is no network."))
    if uplink.trouble and not joined.hosting:
        items += [join._replace(label="Join again"), by_address]
    if not seat or uplink.trouble:
        leave = confirm("Leave the event?", "The stored games stay.", "Leave", partial(steward.errand, steward.leave))
        items.append(Item("Leave the event", partial(push, leave), about=status))
    return items


def _ask_code(steward: "Steward", desk: str) -> None:
    def joined(_: None) -> None:
        steward.stack.push(
            Dialog("Joined", "The seats will appear here when the referee has drawn them.", icon="confirm")
        )

    def entered(digits: tuple[int, ...]) -> None:
        steward.errand(partial(steward.join, _spelt(digits), desk), joined)

    steward.stack.push(Digits("Join an event", "Enter the code from the referee's page.", address.LENGTH, entered))


def _ask_code_later(steward: "Steward", desk: str) -> None:
    """The keyboard closes whatever lies over it, so the next screen has to come after."""
    steward.errand(partial(address.desk_at, desk, steward.port), partial(_ask_code, steward))


def _to_stick(journal: Journal) -> str:
    from station.tournament.archive import journals_as_json

    events = [match for match in journal.listings() if match.event]
    sheets = [journal.sheet(match.id) for match in events if match.event == events[0].event]
    with new_file_on_stick("dice-station-results", ".json") as path:
        write_durably(path, json.dumps(journals_as_json(sheets)).encode())
    return f"The results are in {path.name}. The stick can be pulled out now."


def _new_event(steward: "Steward") -> Menu:
    def hosted(begin: Callable[["Host"], object], password: str) -> None:
        assert steward.host
        menu.close()
        url = steward.host.server.url if steward.share else ""
        if not password:
            steward.stack.push(Dialog("An event is open here already", "It goes on, with its own password."))
            return
        text = "Write down the referee's password: it is not shown again."
        text += " On a phone, scan the code and choose Referee." if url else ""
        then = partial(steward.errand, partial(begin, steward.host))  # or the first seats would cover the password
        steward.stack.push(Poster("For the referee", text, password, url, then))

    def start(setup: Setup, players: list[str]) -> None:
        steward.errand(steward.host_event, partial(hosted, lambda host: host.open_event(setup, players)))

    def from_a_phone() -> None:
        steward.set_sharing(True, partial(steward.errand, steward.host_event, partial(hosted, lambda _: None)))

    def choose(label: str, game: str, games: int = 1) -> Item:
        setup = Setup(game, ("Red",), steward.rules if game == "yardzee" else frozenset(), games)
        about = f"Heats at tables of up to {MAX_PLAYERS}, then a final."
        return Item(label, lambda: menu.open(_choose_players(steward, partial(start, setup))), about=about)

    about = f"Any format, a roster from a spreadsheet, and pictures in a dispute. {SAME_NETWORK}"
    games = (
        choose("Twelvz Up, one game", "twelvz-up"),
        choose("Twelvz Up match", "twelvz-up", 3),
        choose("YARDzee", "yardzee"),
    )
    menu = Menu("Run an event here", [*games, Item("Set it up on a phone", from_a_phone, about=about)])
    return menu


def _choose_players(steward: "Steward", start: Callable[[list[str]], object]) -> Menu:
    absent: set[str] = set()

    def items() -> list[Item]:
        names = steward.journal.players()
        playing = [name for name in names if name not in absent]
        begin = [Item(f"Start with {len(playing)} players", partial(start, playing))] if len(playing) > 1 else []
        add = Item("Add a name", lambda: steward.stack.push(Keyboard("A new player", steward.journal.save_player)))
        toggles = (
            Item(
                name,
                partial(absent.symmetric_difference_update, {name}),
                "Out" if name in absent else "In",
                verb="Change",
            )
            for name in names
        )
        return [add, *begin, *toggles]

    return Menu("Who is playing?", items)


def _ask_password(steward: "Steward", host: "Host") -> None:
    def entered(digits: tuple[int, ...]) -> None:
        host.desk.access.check_password(_spelt(digits), "buttons")
        steward.stack.push(_referee_menu(steward, host))

    steward.stack.push(Digits("Referee", "Enter the referee's password.", 8, entered, secret=True))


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
        "Change the box", [Item(BOX_NAMES[box], partial(choose, box), str(points)) for box, points in choices.items()]
    )
    return menu


def _referee_menu(steward: "Steward", host: "Host") -> Menu:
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
        steward.stack.push(
            confirm(ordered.order.summary, text, "Rule so", partial(host.desk.decide, lambda _: ordered))
        )

    items, state = [], host.desk.present
    if (table := steward.table) and table.sheet.dispute:
        throw = disputes.disputed_throw(table.sheet)
        decide = partial(rule, table.sheet.id, throw)
        items.append(Item("Uphold", once(partial(decide, "uphold"))))
        if throw:
            change = _what_instead(table.sheet, throw, partial(decide, "change"))
            again = "Have it chosen again" if isinstance(table.sheet.entry(throw), Filled) else "Order a re-roll"
            items.append(Item(change.title, once(partial(steward.stack.push, change))))
            items.append(Item(again, once(partial(decide, "reroll"))))
    stages = state.event.plan.stages[state.event.stage + 1 :]
    if stages and not state.event.closed:
        items.append(Item(f"Draw: {stages[0].name}", once(host.draw_next)))
    close = confirm("Close the event?", "Its results stay stored.", "Close it", partial(host.desk.set_closed, True))
    menu = Menu("Referee", [*items, Item("Close the event", once(partial(steward.stack.push, close)))])
    return menu
