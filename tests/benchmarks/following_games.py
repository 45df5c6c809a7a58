"""Whole two-player games on random tables with real physics and every disturbance, through the station as it ships.

python tests/benchmarks/following_games.py [GAMES_OF_EACH [FIRST_SEED]] [--only GAME ...] [--unfamiliar]

Each table has its own habits: a tower, a cup that stands by or is slammed down, sweeping, perhaps a game board.
--unfamiliar adds the three that nothing was fitted on.

The rig is made from four throws, and play goes through the real loop with learning on. The players are often late
with a box, a press or an answer, and now and then pause or undo. They answer questions truthfully and accept an offer
that is on the screen, and do nothing else. Every such act is counted. A game ends at its first wrong score, or when a
fair throw is called for a re-roll.

A question is needless if it is not about a hard face, and the throw was an ordinary one: no die was snatched, knocked
over, extra, dropped unseen or kept out of sight. Nor is it needless to ask about dice that were set down or turned.
"""

import argparse
import logging
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.app import SILENT, running_app

from calibration import RigError
from hardware.simulator.physics import Customs, Habits, PhysicsCamera
from hardware.simulator.render.arrays import pick
from station.games import GAMES, Fill, Match, Roll, RuleError, Setup
from station.journal import Filled, Redone, Rolled, Stopped, Undone
from station.play import offers
from station.play.attempts import possible_starts, rolls_of_turn
from station.play.observations import ObservedThrow, OpenQuestion
from station.play.simulated_player import left_lying
from station.ui.launch import CameraSource
from vision.table.survey import NoTrayError, survey
from vision.training.tables import random_table

FIRST_UNFITTED_SEED = 100_000
PATIENCE_S = 3  # players who are watching the screen wait this long for word of a throw
LATE = 0.3  # the share of turns that end with nobody going to the screen
SEATS = {"Ann": 270, "Bob": 90}
FOULS = [None] * 60 + ["cocked", "cocked", "stacked", "outside", "lost", "dropped"]
TWISTS = [None] * 50 + ["same", "same", "corner", "corner", "spin", "rock", "knock", "snatch", "extra"]
KEEPING = ["stay"] * 6 + ["aside", "aside", "beside", "wall", "rim", "row", "away"]


class SheetWrong(Exception):
    def __init__(self, cause, detail=""):
        super().__init__(f"{cause}: {detail}")
        self.cause = cause


@dataclass(eq=False)
class Act:
    """Something done at the table, from second `began`. If it was a throw, it has its `truth`."""

    began: float
    what: str
    truth: object = None
    hard: bool = False  # the pictures cannot be expected to settle it
    dice: tuple = ()  # what the throw should count as
    player: str = ""
    heard: float | None = None  # when the station had word of the throw
    lacking: bool = False  # that word was a question, still open, which dice answer by coming into view

    def __str__(self):
        truth = self.truth
        return f"{self.what}: {truth.values} at {truth.t:.1f} s, {truth.foul or 'fair'}" if truth else self.what


def rig_from_throws(camera, die):
    """As the guided set-up makes it. Where that finds no tray, people play on with none."""
    pictures = []
    for _ in range(4):
        camera.player.roll(die, 5 if die == "d6" else 1)
        camera.skip(camera.player.t - camera.instant.t)
        pictures.append(np.asarray(camera.read().image))
    try:
        return survey(pictures, 16, True, None)
    except NoTrayError:
        return survey(pictures, 16, False, None)


class Evening:
    def __init__(self, game, seed, tally, unfamiliar=False, seats=SEATS):
        self.rng = rng = np.random.default_rng([FIRST_UNFITTED_SEED + seed, list(GAMES).index(game)])
        self.die = f"d{GAMES[game].FACES}"
        (scene, style), habits = random_table(rng, self.die, unseen=True, board=rng.random() < 0.08), Habits.random(rng)
        self.camera = PhysicsCamera(scene, FIRST_UNFITTED_SEED + seed, habits)
        self.player, self.tally, self.name = self.camera.player, tally, f"{game} seed {seed}, {habits.fps} fps"
        self.player.styles[self.die], self.player.camera_on_box = style, rng.random() < 0.25
        self.customs, self.seats = Customs.adopt(rng, self.player, unfamiliar), seats
        self.truth = Match.start(Setup(game, tuple(seats)))
        self.by_press = game == "twelvz-up" and rng.random() < 0.5
        self.acts, self.late = [Act(0, "the set-up")], False

    @property
    def session(self):
        return self.user.session

    def play(self):
        try:
            rig = rig_from_throws(self.camera, self.die)
        except RigError as error:
            raise SheetWrong("no rig", error) from None
        settings = SILENT.changed({"play.advance": "confirm" if self.by_press else "auto"})
        with (
            tempfile.TemporaryDirectory() as folder,
            running_app(Path(folder), None, settings=settings, source=CameraSource(rig=rig)) as self.user,
        ):
            self.user.start(self.truth.setup.game, tuple(self.seats), roll_off=True)
            try:
                self.play_out()
            except RuleError as error:
                raise SheetWrong("a true answer refused", self.describe(seen=error)) from None

    def play_out(self):
        self.disturb(lambda: self.player.wait(1), 1, "the start")
        while waiting := self.truth.waiting:
            self.move(waiting)
        self.late = False
        self.attend()

    def move(self, waiting):
        rng, player = self.rng, self.player
        if player.bearing_deg != self.seats[waiting.player]:
            player.bearing_deg = self.seats[waiting.player]
            self.disturb(player.turn_box, 0.3, "turning the box")
        self.disturb(pick(rng, self.customs.distractions), 0.2, "fidgeting")
        mishap = pick(rng, [*self.customs.mishaps, player.dangle])
        self.disturb(mishap, 0.06, mishap.__name__, hard=mishap in (player.set_down, player.dangle))
        if rng.random() < 0.02 and not self.session.match.finished:
            self.note("pause")
            self.user.app.do("pause")
            self.disturb(player.fidget, 1, "fidgeting in a pause")
            self.user.app.do("resume")
            self.disturb(lambda: player.wait(1), 1, "the end of a pause")
        rolls_on = (
            rng.random() < 0.85 and not (waiting.card.at_stake and waiting.card.would_stop) if waiting.choices else True
        )
        if waiting.can_roll and rolls_on:
            self.truth = self.truth.after(Roll(waiting.player, self.roll(waiting)))
        else:
            self.truth = self.truth.after(Fill(waiting.player, max(waiting.choices, key=waiting.choices.get)))
        due = self.truth.waiting
        if due and due.roll == 1:  # a turn has ended. Nobody is more than a round late
            self.late = not self.late and waiting.phase == "play" and rng.random() < LATE
            self.tally["late turns"] += self.late
        elif self.late and rng.random() < 0.4:
            self.late = False
        self.attend()

    def disturb(self, act, chance, what, hard=False):
        if self.rng.random() < chance:
            self.acts.append(Act(self.player.t, what, hard=hard))
            act()
            self.acts[-1].hard |= self.player.turned
            self.tally["disturbances"] += 1
            self.watch()
            self.answer_questions()

    def roll(self, waiting):
        rng, player, held = self.rng, self.player, waiting.card.on_table
        count = waiting.card.DICE if waiting.card.SETS_ASIDE else waiting.dice  # on the table
        if not held:
            self.disturb(lambda: player.collect(pause_s=0.3), 0.08, "collecting the dice")
            faces = rng.integers(1, 7, count).tolist()
            self.disturb(lambda: player.place(self.die, faces), 0.03, "setting dice down", hard=True)
        if waiting.card.SETS_ASIDE:
            keep = self.aside = list(left_lying(waiting.card, pick(rng, [waiting.dice, *waiting.card.ways_on])))
        else:
            keep, self.aside = [int(value) for value in rng.permutation(held)[: rng.integers(5)]] if held else [], []
        foul = pick(rng, FOULS)
        how = {"keeping": pick(rng, KEEPING), "twist": None if foul else pick(rng, TWISTS)}
        how |= {"at_once": rng.random() < 0.2, "by_hand": rng.random() < 0.35}
        player.pause_s = pick(rng, [0.2, 0.4, 0.6, 0.8])
        self.customs.prepare(rng, player)
        what = f"keep {keep} of {held}, {foul=}, {[player.style, player.gathering, *how.values()]}"
        truth = self.throw(lambda: player.roll(self.die, count, keep, None, foul, **how), what, count)
        self.acts[-1].hard |= how["twist"] in ("snatch", "extra")
        while truth.foul:
            self.answer_questions()
            truth = self.throw(player.roll_again, f"again after {what}", count)
        return self.acts[-1].dice

    def throw(self, make, what, count):
        player, began = self.player, self.player.t
        truth = make()
        hard = truth.foul == "dropped" or player.turned or len(player.showing) < count
        dice = tuple(sorted((Counter(truth.values) - Counter(self.aside)).elements()))
        self.acts.append(Act(began, what, truth, hard, dice, self.truth.waiting.player))
        self.tally["throws"] += 1
        self.watch()
        self.look_at_the_screen()
        return truth

    def look_at_the_screen(self):
        """Wait for word of the last throw, and take it if it is only offered."""
        act, session = next((act for act in reversed(self.acts) if act.truth), None), self.session
        while act and not (self.late or act.heard):
            if offers.may_count_offer(session) and tuple(sorted(session.offer)) == act.dice:
                self.note("offer accepted", act)
                self.user.app.write(Rolled(dice=session.offer))
                act.heard = self.player.t
            elif self.player.t > act.truth.t + PATIENCE_S:
                return
            else:
                self.player.wait(0.3)
                self.watch()

    def watch(self):
        feed = self.user.app.feed
        while self.camera.busy:
            feed.take(frame := self.camera.read())
            for news in feed.news:
                if isinstance(news, ObservedThrow | OpenQuestion):
                    self.hear(news)
            self.user.loop.step(frame.t)

    def hear(self, news):
        seen = news.seen if isinstance(news, OpenQuestion) else news
        act = self.act_at(seen.t)
        if act.truth and (not act.heard or act.lacking):
            act.heard, act.lacking = seen.t, news is not seen and news.kind == "missing"
            if news is seen and seen.reading.verdict == "reroll" and not act.truth.foul:
                raise SheetWrong("a fair throw refused", self.describe(act, seen.reading.summary))

    def act_at(self, t):
        """What a sighting is of, as the people who were there would know from its picture."""
        at = max(at for at, act in enumerate(self.acts) if act.began <= t)
        act = self.acts[at]
        before = next((each for each in reversed(self.acts[:at]) if each.began < act.began), act)
        unheard_foul = before.truth and before.truth.foul and before.heard in (None, t)
        if act.truth and (t >= act.truth.t - 0.3 * (not unheard_foul) or (act.truth.foul and t > act.truth.t - 1.5)):
            return act
        if before.truth and before.heard in (None, t) and t < before.truth.t + PATIENCE_S + 1:
            return before
        return Act(act.began, f"the start of {act.what}") if act.truth else act

    def attend(self):
        """Unless they are late, the players go to the screen and do all that it asks."""
        self.look_at_the_screen()
        while not self.late:
            self.answer_questions()
            session, app, moves = self.session, self.user.app, self.turn_due()
            ended = moves and isinstance(moves[-1], Fill)
            if session.handover:
                app.do("next")
                self.look_at_the_screen()
            elif ended and (start := self.next_turns_start(moves)):
                self.note("stopped earlier")
                app.write(Stopped(target=start))
            elif ended and moves[-1].box in offers.open_choices(session, camera=True):
                app.write(Filled(box=moves[-1].box))
                self.answer_questions()
                self.maybe_undo()
            elif ended and session.owed:
                raise SheetWrong("a re-roll called with no throw", self.describe())
            else:
                return self.check()
        return None

    def maybe_undo(self):
        if self.rng.random() < 0.05 and self.session.sheet.would_undo:
            self.note("undo")
            self.user.app.write(Undone())
            self.user.app.write(Redone())

    def turn_due(self):
        """The true moves of the turn that the sheet is at."""
        waiting = self.session.match.waiting
        return [move for place, move in self.truth.history if waiting and _turn(place) == _turn(waiting)]

    def next_turns_start(self, moves):
        """The entry of the next player's first throw, if the screen offers to end this turn before it."""
        sheet, rolls = self.session.sheet, rolls_of_turn(self.session.sheet)
        if rolls and (len(rolls) >= len(moves) or sorted(rolls[-1].item.move.dice) != sorted(moves[-2].dice)):
            for start in possible_starts(sheet):
                if sorted(start.place.card.rolls[-1]) == sorted(moves[-2].dice):
                    return start.item.seq
        return None

    def answer_questions(self):
        while not self.late and (question := self.session.question):
            act, moves = self.act_at(question.seen.t), self.turn_due()
            if question.kind == "late-extra":  # it is about the throw that was heard, whatever has been done since
                act = next(act for act in reversed(self.acts) if act.heard and act.heard <= question.seen.t)
            offered = offers.answers(self.session)
            wanted, dice = "dismiss", ()
            fair = question.kind in ("unsure", "stopped") or act.hard
            if question.kind == "thrower" and act.player != self.session.match.waiting.player:
                start = self.next_turns_start(moves) or self.session.state.attempt.throws[0].seq
                offered, wanted, fair = [answer for answer in offered if answer.roll == start], "stop", True
            elif act.truth and act.player != self.session.match.waiting.player and _stops_here(self.session, offered):
                offered, wanted, fair = _stops_here(self.session, offered), "stop", True
            elif question.kind == "changed":
                fair |= any(each.hard for each in self.acts[-4:])
                wanted, dice = "count", moves[-2].dice
                if sorted(dice) not in map(sorted, question.options):
                    raise SheetWrong("neither roll at the box was right", self.describe())
            elif question.kind == "stopped" and isinstance(moves[-1], Fill) and (start := self.next_turns_start(moves)):
                offered = [answer for answer in offered if answer.roll == start]
                wanted = "stop"
            elif question.kind == "stopped" and act.truth and act.player != self.session.match.waiting.player:
                offered, wanted, fair = offered[-1:], "stop", False
            elif act.truth and (question.kind == "late-extra" or abs((act.heard or 0) - question.seen.t) < 0.01):
                wanted, dice = ("again", ()) if act.truth.foul else ("count", act.dice)
            act.lacking = False
            self.note(f"question: {question.kind}" if fair else "needless question", None if fair else act)
            self.user.app.answer(_choose(offered, wanted, dice))

    def check(self):
        """The sheet has caught up, so every finished turn must be scored as it was played."""
        ours, truth = self.session.match, self.truth
        same = ours.as_json() == truth.as_json() and _turn(ours.waiting) == _turn(truth.waiting)
        if not same:
            raise SheetWrong("a wrong score", self.describe())
        if not ours.setup.card.CHOICES:
            self.maybe_undo()

    def note(self, kind, act=None):
        self.tally[kind] += 1
        if act:
            question = self.session.question
            print(
                f"  {kind}: {self.describe(act, f'{question.kind} at {question.seen.t:.1f} s' if question else '')}",
                flush=True,
            )

    def describe(self, act=None, seen=""):
        acts = "; then ".join(map(str, [act] if act else self.acts[-3:]))
        entries = [link.data for link in self.session.sheet.links[-4:]]
        latest = [
            " ".join(str(data[key]) for key in ("type", "kind", "dice", "reason") if key in data) for data in entries
        ]
        return f"{self.name}, at {self.player.t:.1f} s: {acts}: {seen or latest}"


def _turn(place):
    return place and (place.phase, place.round, place.player)


def _stops_here(session, offered):
    """The answer that the throw in question is the next player's."""
    return [answer for answer in offered if answer.kind == "stop" and session.question.kind != "stopped"]


def _choose(offered, kind, dice):
    """The answer that says so; or else the dice are entered, or the question is set aside."""
    for answer in offered:
        if answer.kind == kind and sorted(answer.dice) == sorted(dice):
            return answer
    enter = next((answer for answer in offered if answer.kind == "enter"), None)
    return enter._replace(dice=dice) if enter and dice else offers.Answer("", "dismiss")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="?", type=int, default=50)
    parser.add_argument("first", nargs="?", type=int, default=0)
    parser.add_argument("--only", nargs="+", choices=GAMES, default=["twelvz-up", "yardzee"])
    parser.add_argument("--unfamiliar", action="store_true")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    logging.disable(logging.WARNING)
    tallies = {game: Counter() for game in options.only}
    for seed in range(options.first, options.first + options.games):
        for game, tally in tallies.items():
            try:
                Evening(game, seed, tally, options.unfamiliar).play()
                tally["sheets right"] += 1
            except SheetWrong as wrong:
                tally[f"WRONG: {wrong.cause}"] += 1
                print(f"  WRONG: {wrong}")
            print(f"{game} up to seed {seed}: {dict(tally)}; {time.process_time():.0f} s", flush=True)


if __name__ == "__main__":
    main()
