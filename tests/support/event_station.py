"""A station in a process of its own: the real loop and link, with players who do as standard input says.

Each line is `roll N` (so many more throws), or `dispute`. Once that is done, it prints how many rolls its table has.
"""

import queue
import random
import sys
import threading
import time

from support.app import CONFIRM, UNDO, running_app

from station.link import uplink
from station.ui.toolkit.menu import Dialog
from station.ui.tournament.screens import Seats


def main():
    uplink.REPORT_S, uplink.EAGER_S = 0.4, 0.2
    lines, chance, throws = queue.SimpleQueue(), random.Random(sys.argv[1]), 0

    def listen():
        for line in sys.stdin:
            lines.put(line.split())
        lines.put(None)

    threading.Thread(target=listen, daemon=True).start()
    with running_app(size=None) as user:
        if unfinished := user.app.journal.unfinished():
            user.app.take_up(unfinished)
        while True:
            user.step()
            table = user.session
            if isinstance(user.top, Seats | Dialog):
                user.press(CONFIRM)
            elif table and table.match.finished and not table.sheet.attested_by:
                user.choose("Attest", table.match.players[-1])
            elif table and throws and not table.stopped:
                user.throw(chance.randint(1, 12))
                if not (throws := throws - 1):
                    print(len(table.sheet.moves), flush=True)
            elif lines.empty():
                time.sleep(0.05)
            else:
                match lines.get():
                    case ["roll", count]:
                        throws = int(count)
                    case ["dispute"]:
                        user.press(UNDO)
                    case _:
                        return


if __name__ == "__main__":
    main()
