"""Whole games whose boxes, presses and answers come late, checked against prompt play."""

import random
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from support.app import SILENT, running_app, seen

from station.games import Fill, Match, Roll, Setup
from station.journal import Filled, Redone, Sheet, Stopped, Undone
from station.play.observations import OpenQuestion
from station.play.offers import earlier_stops
from station.play.simulated_player import left_lying

NAMES = ("Ann", "Bo", "Cy", "Di")


def check_late_play(game, seed, players, by_press, attention):
    with TemporaryDirectory() as folder:
        table = Table(Path(folder), game, players, by_press, random.Random(seed))
        with table.running:
            table.play(attention)
            sheet = table.session.sheet
    assert [_plain(move) for _, move in sheet.match.history] == [_plain(move) for _, move in table.truth.history]
    assert Sheet.fold(sheet.links).match.as_json() == table.truth.as_json() and not sheet.backlog.throws


class Table:
    """Players who throw when it is their turn, and go to the screen only now and then."""

    def __init__(self, folder, game, players, by_press, chance):
        self.chance, self.truth = chance, Match.start(Setup(game, NAMES[:players]))
        self.folder, self.settings = folder, SILENT.changed({"play.advance": "confirm" if by_press else "auto"})
        self.running, self.user = ExitStack(), None
        self.throws = {}  # by time: what was really rolled
        self.switch_on()
        self.user.start(game, NAMES[:players], roll_off=True)

    @property
    def session(self):
        return self.user.session

    def switch_on(self):
        self.running.close()
        self.user = self.running.enter_context(running_app(self.folder, size=None, settings=self.settings))
        if sheet := self.user.app.journal.unfinished():
            self.user.app.take_up(sheet, resumed=True)
            self.user.app.do("resume")

    def play(self, attention):
        chance = self.chance
        while waiting := self.truth.waiting:
            if waiting.choices and (
                not waiting.can_roll or chance.random() < 0.2 or (waiting.card.at_stake and waiting.card.would_stop)
            ):
                self.truth = self.truth.after(Fill(waiting.player, chance.choice(list(waiting.choices))))
            else:
                self.truth = self.truth.after(Roll(waiting.player, self.throw(waiting)))
            self.interrupt()
            while (chance.random() < attention or self.a_round_behind()) and self.attend():
                self.interrupt()
        while self.attend():
            pass

    def throw(self, waiting):
        chance, faces, standing = self.chance, self.truth.setup.card.FACES, waiting.card.standing
        kept = chance.sample(standing, chance.randrange(len(standing))) if standing else []
        count = chance.choice(list(waiting.card.ways_on))
        dice = (*kept, *(chance.randint(1, faces) for _ in range(count - len(kept))))
        aside = left_lying(waiting.card, count)
        trouble = chance.choices(("", "unsure", "cocked", "hidden"), (12, 2, 1, 1))[0]
        misread, places = (*aside, *dice[:-1], chance.randint(1, faces)), range(len(kept or aside))
        if trouble == "cocked":
            self.see(dice, *misread, kept=places, status="cocked")
            self.interrupt()
            self.see(dice, *aside, *dice, kept=range(len(misread) - 1))
        elif trouble == "hidden" and kept:
            self.see(dice, *dice[len(kept) :], question="keepers")
        elif trouble == "unsure":
            self.see(dice, *misread, kept=places, status="unsure")
        else:
            self.see(dice, *aside, *dice, kept=places)
        return dice

    def see(self, truth, *values, question="", **how):
        t = 10.0 * (1 + len(self.throws))
        self.throws[t], throw = truth, seen(self.user.expected, *values, t=t, **how)
        self.user.see(OpenQuestion(question, "Which were kept?", throw) if question else throw)

    def interrupt(self):
        app, draw = self.user.app, self.chance.random()
        if self.session.match.finished:
            return
        if draw < 0.01:
            self.switch_on()
        elif draw < 0.04:
            app.do("pause")
            app.do("resume")
        elif draw < 0.07 and self.session.sheet.would_undo:
            app.write(Undone())
            app.write(Redone())

    def a_round_behind(self):
        turns = {(place.phase, place.round, place.player) for place, _ in self.truth.history[self.agreed() :]}
        return len(turns) >= len(self.truth.players)

    def agreed(self):
        """How many moves the sheet has as they were made."""
        pairs = zip(self.session.match.history, self.truth.history, strict=False)
        same = [_plain(ours) == _plain(theirs) for (_, ours), (_, theirs) in pairs]
        return (*same, False).index(False)

    def attend(self):
        """Do the one thing that the sheet needs next. False if it needs none."""
        session, app, at = self.session, self.user.app, self.agreed()
        if at < len(session.match.history):  # a turn ended with no press, and the next player's throws went into it
            wrong = session.sheet.moves[at]
            assert isinstance(self.truth.history[at][1], Fill) and wrong in earlier_stops(session)
            app.write(Stopped(target=wrong.item.seq))
        elif session.handover:
            app.do("next")
        elif question := session.question:
            dice = self.throws[question.seen.t]
            assert question.kind == "unsure" or sorted(dice) in map(sorted, question.options)
            app.do("count", dice)
        elif at < len(self.truth.history):
            app.write(Filled(box=self.truth.history[at][1].box))
        else:
            return False
        self.user.step()
        return True


def _plain(move):
    return (move.player, sorted(move.dice)) if isinstance(move, Roll) else move
