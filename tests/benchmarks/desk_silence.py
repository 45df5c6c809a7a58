"""How soon pages in Chromium say that they are out of date, when a station falls silent and when the desk hangs.

PYTHONPATH=tests python tests/benchmarks/desk_silence.py
"""

import re
import signal
import tempfile
import time
from pathlib import Path

from support.browser import launched, sign_in, watched_page, with_others
from support.event import Browser, desk_process, eventually

from station.journal import Journal
from station.link import client
from station.link.uplink import Uplink

STAGE = {"stage_name": "Heats", "stage_games": 1, "stage_places": " ", "stage_table_size": 8, "stage_carry": "no"}


def time_warnings(cause, pages, region):
    began, waiting = time.monotonic(), list(pages)
    while waiting:
        assert time.monotonic() - began < 60, "no warning came"
        for page in waiting[:]:
            if page.locator(region).get_by_text(re.compile("out of date", re.IGNORECASE)).first.is_visible():
                print(f"{cause}: {time.monotonic() - began:.1f} s at {page.url}")
                waiting.remove(page)
        time.sleep(0.1)


with (
    tempfile.TemporaryDirectory() as scratch,
    desk_process(scratch) as (desk, url, code),
    launched() as chromium,
    watched_page(chromium, url) as referees_page,
    Browser(url) as chief,
    Journal(Path(scratch, "north")) as journal,
):
    chief.sign_in().submit("/format", name="Cup", game="twelvz-up", **STAGE)
    chief.submit("/roster", files={"file": ("r.csv", "Name\nRed\nBlue")})
    chief.submit("/draw", stage=0)
    uplink = Uplink(journal, client.join(journal.folder, code, "North", url))
    uplink.start()
    (table,) = eventually(lambda: [each["id"] for each in chief.get("/api/tables").json() if each["station"]])
    sign_in(referees_page, "/referee/desk")
    opened = with_others(referees_page, "/hall", "/overlay", "/standings", f"/tables/{table}")
    uplink.close()
    time_warnings("a silent station", opened[1:], "main")
    desk.send_signal(signal.SIGSTOP)
    time_warnings("a desk that hangs", opened, "#offline")
