"""A whole game of Twelvz Up and of YARDzee in a real window under Xvfb, by key presses at a person's pace.

PYTHONPATH=tests python tests/soak/window_games.py [GAME...]
"""

import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from support.app import CONFIRM
from support.desktop import x_server
from support.gallery import play_by_buttons

from station.journal import Journal

for game in sys.argv[1:] or ("twelvz-up", "yardzee"):
    buttons, totals = play_by_buttons(game)
    with tempfile.TemporaryDirectory() as home, x_server(Path(home)) as desktop:
        with desktop.playing():
            for last, button in pairwise([CONFIRM, *buttons]):
                time.sleep(1.0 if last is button is CONFIRM else 0.05)  # any quicker is drumming
                desktop.press(button)
            time.sleep(1)
        with Journal(Path(home), write=False) as journal:
            (played,) = journal.listings()
    print(f"{game}: {len(buttons)} keys, finished {played.finished}, totals {played.totals}")
    assert played.finished and played.totals == totals
