"""Letting phones in, and shutting them out."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from hardware.buttons import Button
from station.link import address
from station.ui.toolkit.menu import Dialog, MenuItem, confirm
from station.ui.toolkit.poster import Poster
from station.ui.toolkit.screen import Bind, Keys

if TYPE_CHECKING:
    from station.ui.tournament.controller import TournamentController

SAME_NETWORK = "A phone must be on the same network as this station."
WHAT_SHARING_MEANS = (
    "Anyone on this network could then see the scores, and the players' names and history. "
    "Only a phone that scans the code on this screen could change anything. It stays on until you switch it off."
)


def with_sharing(controller: "TournamentController", then: Callable[[], object]) -> None:
    """Nothing is shared until somebody has said yes."""
    share = partial(controller.set_sharing, True, then)
    if not controller.share:
        controller.stack.push(confirm("Let phones connect to this station?", WHAT_SHARING_MEANS, "Yes, share", share))
    elif controller.host:
        then()
    else:  # the server is still starting, or could not
        share()


def invite(controller: "TournamentController") -> None:
    def show_code() -> None:
        if controller.host and address.LOOPBACK not in (url := controller.host.server.url):
            controller.stack.push(Invitation(controller, url))
        else:
            controller.stack.push(Dialog("No network", "Connect this station to Wi-Fi or a cable first."))

    with_sharing(controller, show_code)


class Invitation(Poster):
    """It makes way for a game in play as soon as a phone has scanned it, and otherwise once one does something."""

    def __init__(self, controller: "TournamentController", url: str) -> None:
        self._controller, self._remote = controller, controller.app.remote
        self._code, self._deeds, self._scans = self._remote.code, self._remote.deeds, self._remote.scans
        text = f"Scan the code to type names and keep the score. {SAME_NETWORK} {address.UNREACHED}"
        text += "\n\nTo watch only, type this address:"
        super().__init__(
            "A phone as the remote", text, url.removeprefix("http://").rstrip("/"), f"{url}remote#{self._code}"
        )

    def keys(self) -> Keys:
        ask = confirm(
            "Make a new code?", "Every phone is shut out until it scans that.", "Yes, a new code", self._renew
        )
        return super().keys() | {Button.DOWN: Bind("New code", partial(self.open, ask))}

    def tick(self, now: float) -> bool:
        remote = self._remote
        playing = remote.shown.table.get("screen") in ("match", "just-roll")
        if playing and (remote.deeds, remote.scans) != (self._deeds, self._scans):
            self.stack.clear()
        elif (remote.deeds, remote.code) != (self._deeds, self._code):
            self.close()
        return self.stack.top is not self

    def _renew(self) -> None:
        self.close()
        self._remote.shut_out()
        invite(self._controller)


def phone_items(controller: "TournamentController") -> list[MenuItem]:
    def shut_out() -> None:
        controller.app.remote.shut_out()
        text = "They can still watch. To keep the score again, a phone must scan the new code."
        controller.stack.push(Dialog("The phones are shut out", text, icon="confirm"))

    about = f"Type names, choose boxes and correct the sheet from a phone. {SAME_NETWORK}"
    use = MenuItem("Use a phone", partial(invite, controller), "" if controller.share else "off", about, icon="phone")
    if not controller.share:
        return [use]
    stop = partial(controller.set_sharing, False)
    return [
        use,
        MenuItem("Shut the phones out", shut_out, about="The code that they scanned stops working.", icon="cross"),
        MenuItem("Stop sharing", stop, about="Nothing on the network can reach this station then.", icon="power"),
    ]
