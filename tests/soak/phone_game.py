"""A whole game of YARDzee or another with choices, scored from two phones in real Chromium with no button pressed.

PYTHONPATH=tests python tests/soak/phone_game.py [GAME]
"""

import os
import random
import sys
import tempfile
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"

from support.phones import in_chromium, scan, sharing_app, tap

from station.games import GAMES, Fill, Match, Roll, Setup
from station.games.wording import rolls_in_words

NAMES = ("<b>Zoë</b>", "李明")


def enter(page, dice):
    for value in dice:
        tap(page, f"Enter {value}")
    tap(page, f"Count {' '.join(map(str, dice))}")


def play_a_game(user, game):
    url, chance, card = scan(user), random.Random(2), GAMES[game]
    pressed, truth = user.pressed, Match.start(Setup(game, NAMES))

    def play(new_page):
        nonlocal truth
        pages = {name: new_page(url) for name in NAMES}
        for name, page in pages.items():
            page.get_by_label("A new name").fill(name)
            tap(page, "Add")
            for other in pages.values():
                other.get_by_label(f"Unseat {name}").wait_for()
        tap(page, card.TITLE)
        tap(page, f"Start {card.TITLE}")
        while due := truth.waiting:
            page = pages[due.player]
            page.locator("header", has_text=due.player).wait_for()
            if not due.card.would_stop:
                if due.choices:
                    tap(page, "Roll again")
                move = Roll(due.player, tuple(chance.randint(1, 6) for _ in range(due.dice)))
                enter(page, move.dice)
            elif due.round == 1 and due.can_roll and card.KEEPERS:
                move = Roll(due.player, (6, *sorted(due.card.standing)[1:]))
                tap(page, "Roll again")
                page.get_by_label("Die 1:").tap()
                tap(page, "Enter 6")
                page.locator("button.main", has_text="Count").tap()
            else:
                move = Fill(due.player, due.card.likeliest_choice)
                if len(due.choices) > 1:
                    tap(page, f"{card.CHOICES[move.box]} {due.choices[move.box]}")
                page.locator(".pinned").tap()
            truth = truth.after(move)
            if (now := truth.waiting) and now.card.rolls and now.phase == "play":
                page.get_by_label(rolls_in_words(now)).wait_for()
        for page in pages.values():
            page.locator("header", has_text=f"{truth.winner} wins").wait_for()
        tap(page, "Sheet")
        assert page.locator("tr.sum").last.locator("td").all_inner_texts() == [
            str(card.total) for card in truth.game.cards
        ]
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    in_chromium(user, play)
    assert user.match.as_json() == truth.as_json() and truth.finished and user.pressed == pressed
    print(f"{len(truth.history)} moves from two phones and no press: {truth.totals}")


with tempfile.TemporaryDirectory() as home, sharing_app(folder=Path(home), camera=False) as user:
    play_a_game(user, sys.argv[1] if sys.argv[1:] else "yardzee")
