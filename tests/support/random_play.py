"""Random presses, taps, keys, phones, throws and faults, with the promises checked as it goes."""

import json
import random
import sqlite3
from collections import Counter
from contextlib import closing
from typing import get_args

from support.app import CONFIRM, DOWN, MENU, UNDO, seen
from support.gallery import LONG_NAMES, play_until

from hardware.buttons import Button, Press
from station.errors import is_expected
from station.games import GAMES
from station.journal import Link, Sheet
from station.play.observations import BoxInView, OpenQuestion, Remark
from station.remote.remote import Deed, Request
from station.ui.screens.home import Home
from station.ui.screens.result import ResultScreen
from station.ui.toolkit.inputs import Tap, Typed
from station.ui.toolkit.menu import Dialog

QUESTIONS = ("missing", "snatched", "extra", "keepers", "knocked", "handled", "rethrown", "lying", "paused", "unseen")
FIXES = ("Count it", "Delete it", "Roll it again", "Insert one before it", "Wrong player rolled", "The turn went on")


def random_play(user, actions, seed):
    """Returns how often each screen was on top, and how many matches ended."""
    app, chance, visits = user.app, random.Random(seed), Counter()
    # What leaves the process (speech, USB, the network) has tests of its own.
    app.tournament_menu = lambda: Dialog("Tournament", "")
    app.invite_phones = lambda: None
    app.tournament.share = True  # with no server: the phones' requests go straight into the queue
    app.change_settings({"sound.by_ear": bool(seed % 2)})
    app.in_background = lambda job: None
    app.devices.say = lambda text: None
    app.complain = _refusals_only(app.complain)
    folded, compared, ended = None, None, set()
    with closing(sqlite3.connect(app.journal.folder / "journal.sqlite")) as stored:
        for count in range(actions):
            if chance.random() < 0.12:
                visits["by phone"] += _phones(user, chance)
            else:
                _act(user, chance)
            app.running = True
            visits[type(user.top).__name__] += 1
            assert user.top.keys(), f"no button does anything on {user.top}"
            if table := app.session:
                known = folded if folded and folded.id == table.sheet.id else None
                new = _links(stored, table.sheet.id, after=known.seq if known else 0)
                folded = known.extended(new) if known else Sheet.fold(new)
                if new or table.sheet is not compared:
                    assert (folded.seq, folded.match) == (table.sheet.seq, table.match)
                    compared = table.sheet
                ended |= {table.sheet.id} if table.match.finished else set()
            else:
                folded = None  # deleting a player rewrites stored games
            if count % 200 == 199:
                _find_the_way_on(user)
    return visits, len(ended)


def _links(stored, match, after):
    """Straight from the file, past anything that the journal remembers."""
    query = "SELECT seq, at, data, hash, version FROM entries WHERE match = ? AND seq > ? ORDER BY seq"
    return [
        Link(match, seq, at, json.loads(data), *rest) for seq, at, data, *rest in stored.execute(query, (match, after))
    ]


def _refusals_only(complain):
    """The only errors that may reach the screen are the rules' refusals of a correction or a newcomer."""
    expected = (
        "join",
        "two players",
        "is not a roll",
        "not playing",
        "already",
        "must ",
        "no box",
        "stopped",
        "each other",
        "seats",
        "letter that can be seen",
    )

    def checked(message):
        assert any(words in message for words in expected), message
        complain(message)

    return checked


def _act(user, chance):
    app, draw = user.app, chance.random()
    over = app.session and user.match.finished
    if draw < (0.03 if over else 0.002) and chance.random() < 0.3:
        app.put_away()
        user.step()
    elif draw < (0.03 if over else 0.002 if app.session else 0.01):
        game, names = chance.choice(list(GAMES)), tuple(chance.sample(LONG_NAMES, chance.choice((1, 1, 2, 2, 3, 8))))
        user.start(game, names, roll_off=True, games=chance.choice((1, 3)) if game == "twelvz-up" else 1)
        if len(names) <= 3 and chance.random() < 0.6:  # on to near the end, which random presses would seldom reach
            play_until(user, chance, lambda: user.match.waiting and user.match.waiting.card.progress > 0.85)
    elif (app.session or app.just_roll) and draw < 0.35:
        user.see(_sighting(user.expected, chance))
    elif draw < 0.36:
        app.feed.trouble = "The camera is unplugged." if chance.random() < 0.2 else ""
        user.step()
    elif draw < 0.42 and user.window:
        user.step(Tap(chance.random(), chance.random()))
    elif draw < 0.44:
        user.step(Typed(chance.choice("1 12h5é😀\0")))
    else:
        (button,) = chance.choices(list(Button), (2, 3, 4, 3.5, 1) if app.stack.covered else (1, 2, 6, 1, 1))
        user.step(Press(button, held=chance.random() < 0.01), after=chance.choice((0.05, 0.5, 0.5, 0.5)))


def _phones(user, chance):
    """One to three phones act at once, mostly on what they are shown. Gives how many requests changed the table."""
    user.step(after=0)
    remote, outcomes = user.app.remote, []
    table, deeds = remote.shown.table, remote.deeds
    json.dumps(table)
    for _ in range(chance.choice((1, 1, 2, 3))):
        offered = [
            deed
            for deed in table["can"]
            if deed not in ("home", "just-roll", "give-up", "withdraw") or chance.random() < 0.2
        ]
        deed = chance.choice(offered if offered and chance.random() < 0.9 else get_args(Deed))
        count = chance.choice(table.get("counts") or [1]) if chance.random() < 0.9 else chance.randint(0, 6)
        entries = remote.shown.sheet.seq if remote.shown.sheet and deed in ("correct", "preview") else 6
        request = Request(
            version=table["version"] - (chance.random() < 0.05),
            do=deed,
            dice=[chance.randint(1, table.get("faces", 6) + (chance.random() < 0.01)) for _ in range(count)],
            box=chance.choice([each["box"] for each in table.get("choices", ())] or ["chance", ""]),
            name=chance.choice((*LONG_NAMES, "Red", "李明", " ", "forced-jokers", "As printed")),
            fix=chance.choice(("", "", *FIXES)),
            number=chance.randint(0, entries),
        )
        code = remote.code if chance.random() < 0.97 else "an old one"
        outcomes.append((request, code, remote.submit(request, code)))
    user.step()
    for request, code, outcome in outcomes:
        refusal = outcome.exception(0)
        assert refusal is None or is_expected(refusal), refusal
        assert refusal or (request.version, code) == (table["version"], remote.code)
    assert remote.deeds - deeds <= 1
    return remote.deeds - deeds


def _sighting(wanted, chance):
    faces = int(wanted.die[1:])
    count = wanted.count if chance.random() < 0.93 else chance.randint(0, 6)
    values = tuple(chance.randint(1, faces) for _ in range(count))
    status = chance.choices(("ok", "unsure", "cocked", "outside"), (20, 2, 1, 1))[0]
    kept = tuple(range(chance.randrange(count))) if wanted.held and count else ()
    throw, draw = seen(wanted, *values, status=status, kept=kept), chance.random()
    if draw < 0.06:
        return OpenQuestion(chance.choice(QUESTIONS), "What happened?", throw, (values,)[: chance.randrange(2)])
    if draw < 0.09:
        return Remark("That was not a throw.", values)
    return BoxInView(chance.random() < 0.7, "I cannot see the box.") if draw < 0.1 else throw


def _find_the_way_on(user):
    """From wherever it has got to, Back leads to the table, and Confirm and a throw lead to a further move."""
    app = user.app
    for _ in range(90):
        if app.stack.covered:
            user.press(UNDO)
    user.step(after=1)
    assert not app.stack.covered, f"no way back from {user.top}"
    if app.just_roll:
        user.press(*[UNDO] * bool(app.just_roll.question), MENU, CONFIRM)
    if isinstance(user.top, Home) or (isinstance(user.top, ResultScreen) and user.match.finished):
        return
    before = user.session.sheet.timeline
    for _ in range(80 + app.session.backlog):
        if user.session.sheet.timeline is not before:
            return
        main = user.labels.get(CONFIRM)
        if app.session.backlog:
            app.do("dismiss")
            user.step()
        elif not (main or app.session.question) or main in ("Pause", "Overrule", "Count it anyway", "Count it"):
            user.throw(*[2] * user.match.waiting.dice)
        elif not main or "Don't count" in user.labels.values():
            user.press(UNDO, after=1.1)
        else:
            user.press(DOWN if main == "Hint" else CONFIRM)
    raise AssertionError(f"play does not go on from {user.top}: {user.labels}, {user.session.announcement}")
