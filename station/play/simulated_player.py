"""The hands at the simulated table. They throw when asked to, or play the whole game by themselves."""

import random
from collections import Counter
from typing import TYPE_CHECKING

from station.games import Card, Dice, Waiting
from station.insights.parts import COACHES, coach_of
from station.journal import Filled
from station.play.announcements import Announcement
from station.play.commands import Command
from station.play.observations import ExpectedRoll, OpenQuestion
from station.play.session import MatchSession

if TYPE_CHECKING:
    from hardware.simulator import SimulatedCamera
    from hardware.simulator.player import Foul, Keeping, TrueRoll

FOULS: "tuple[Foul, ...]" = ("cocked", "cocked", "outside", "stacked")
KEEPING: "tuple[Keeping, ...]" = ("stay", "stay", "aside")
FOUL_SHARE, FIDGET_SHARE = 0.09, 0.05
# Seconds to let a spectator take things in.
BREATH_S, THINK_S, UNANSWERED_S = 0.3, 2.0, 4.0


class SimulatedPlayer:
    def __init__(self, camera: "SimulatedCamera", seed: int, automatic: bool = False) -> None:
        self.camera, self.automatic = camera, automatic
        self.watched = False  # whether anybody has pressed anything
        self.truth: TrueRoll | None = None
        self._random = random.Random(seed)
        self._announcement: Announcement | None = None
        self._thrown_at: Announcement | None = None  # the call that stood when the dice were last thrown
        self._since = 0.0
        self._aside: Dice = ()  # the dice that lie still and are no part of the roll

    def throw(self, session: MatchSession, keep: Dice = ()) -> None:
        """Throw what the table is waiting for. Of a turn's last roll, the values in `keep` stay."""
        if self.camera.busy:
            return
        player, expected, chance = self.camera.player, ExpectedRoll.by(session.match), self._random
        self._thrown_at = session.announcement
        if not session.owed:
            self._aside = keep if session.match.setup.card.SETS_ASIDE else ()
        if self.truth and self.truth.foul and session.owed:
            self.truth = player.roll_again()
            return
        if keep and not (self.truth and self.truth.values == tuple(sorted(expected.held))):
            player.place(expected.die, expected.held)  # after an undo or a restart, the box no longer shows that roll
        elif self.truth and self.automatic and chance.random() < FIDGET_SHARE:
            player.fidget()
        foul = chance.choice(FOULS) if chance.random() < FOUL_SHARE else None
        self.truth = player.roll(expected.die, expected.count, keep, foul=foul, keeping=chance.choice(KEEPING))

    def due(self, session: MatchSession, t: float) -> bool:
        """Whether it is time for `play_on`, at second `t` of the camera's clock."""
        if session.announcement is not self._announcement or self.camera.busy:
            self._announcement, self._since = session.announcement, t
        waiting = session.match.waiting
        thinking = session.question or session.result_of or (waiting and waiting.choices)
        wait = THINK_S if thinking else BREATH_S
        if session.announcement is self._thrown_at:
            wait = UNANSWERED_S
        return self.automatic and not session.stopped and t - self._since >= wait

    def play_on(self, session: MatchSession) -> None:
        waiting = session.match.waiting
        assert waiting
        if session.question:
            session.do(self._answer(session.question))
        elif session.handover or session.result_of:
            session.do(Command("next"))
        elif waiting.card.rolls and not session.owed and waiting.card.CHOICES:
            box, keep = _decide(session.match.setup.game, waiting)
            if box:
                session.do(Command("write", entry=Filled(box=box)))
            else:
                self.throw(session, keep)
        else:
            self.throw(session)

    def _answer(self, question: OpenQuestion) -> Command:
        """The truth, as a person who saw the throw would give it."""
        truth = self.truth
        if question.kind == "changed":
            return Command(
                "count",
                next((o for o in question.options if truth and tuple(sorted(o)) == truth.values), question.options[0]),
            )
        if not truth or question.kind in ("lying", "paused", "stray", "stopped", "started"):
            return Command("dismiss")
        if truth.foul or len(truth.values) != question.seen.expected.count:
            return Command("again")
        dice = tuple((Counter(truth.values) - Counter(self._aside)).elements())
        return Command("count", next((o for o in question.options if tuple(sorted(o)) == dice), dice))


def _decide(game: str, waiting: Waiting) -> tuple[str | None, Dice]:
    """The choice to make, or else the dice to keep for another roll."""
    if game in COACHES:
        advice = coach_of(game).advise(waiting.card, tie_break=waiting.phase != "play")
        return advice.box, advice.keep
    stops = waiting.card.would_stop or not waiting.can_roll
    return waiting.card.likeliest_choice if stops else None, left_lying(waiting.card, waiting.dice)


def left_lying(card: Card, count: int) -> Dice:
    """In a game where dice are set aside, those that are if so many are thrown."""
    if not card.SETS_ASIDE or count == card.DICE:
        return ()
    return card.on_table[: card.DICE - len(card.rolls[-1])] + card.ways_on[count]
