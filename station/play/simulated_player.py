"""The hands at the simulated table. They throw when asked to, or play the whole game by themselves."""

import random
from typing import TYPE_CHECKING

from station.games import Dice, YardzeeCard
from station.journal import Filled
from station.play.announcements import Call
from station.play.commands import Command
from station.play.observations import Query, Wanted
from station.play.session import Table

if TYPE_CHECKING:
    from hardware.simulator import SimulatedCamera
    from hardware.simulator.player import Foul, Keeping, Outcome

FOULS: "tuple[Foul, ...]" = ("cocked", "cocked", "outside", "stacked")
KEEPING: "tuple[Keeping, ...]" = ("stay", "stay", "aside")
FOUL_SHARE, FIDGET_SHARE = 0.09, 0.05
# Seconds to let a spectator take things in.
BREATH_S, THINK_S, UNANSWERED_S = 0.3, 2.0, 4.0


class Thrower:
    def __init__(self, camera: "SimulatedCamera", seed: int, automatic: bool = False) -> None:
        self.camera, self.automatic = camera, automatic
        self.watched = False  # whether anybody has pressed anything
        self.truth: Outcome | None = None
        self._random = random.Random(seed)
        self._call: Call | None = None
        self._thrown_at: Call | None = None  # the call that stood when the dice were last thrown
        self._since = 0.0

    def throw(self, table: Table, keep: Dice = ()) -> None:
        """Throw what the table is waiting for. Of a turn's last roll, the values in `keep` stay."""
        if self.camera.busy:
            return
        player, wanted, chance = self.camera.player, Wanted.by(table.match), self._random
        self._thrown_at = table.call
        if self.truth and self.truth.foul and table.call.again:
            self.truth = player.roll_again()
            return
        if keep and not (self.truth and self.truth.values == tuple(sorted(wanted.held))):
            player.place(wanted.die, wanted.held)  # after an undo or a restart, the box no longer shows that roll
        elif self.truth and self.automatic and chance.random() < FIDGET_SHARE:
            player.fidget()
        foul = chance.choice(FOULS) if chance.random() < FOUL_SHARE else None
        self.truth = player.roll(wanted.die, wanted.count, keep, foul=foul, keeping=chance.choice(KEEPING))

    def due(self, table: Table, t: float) -> bool:
        """Whether it is time for `play_on`, at second `t` of the camera's clock."""
        if table.call is not self._call or self.camera.busy:
            self._call, self._since = table.call, t
        waiting = table.match.waiting
        thinking = table.query or table.result_of or (waiting and waiting.choices)
        wait = UNANSWERED_S if table.call is self._thrown_at else THINK_S if thinking else BREATH_S
        return self.automatic and not table.stopped and t - self._since >= wait

    def play_on(self, table: Table) -> None:
        waiting = table.match.waiting
        assert waiting
        if table.query:
            table.do(self._answer(table.query))
        elif table.handover or table.result_of:
            table.do(Command("next"))
        elif isinstance(waiting.card, YardzeeCard) and waiting.choices and not table.call.again:
            from station.insights.coach import advise

            advice = advise(waiting.card, tie_break=waiting.phase != "play")
            if advice.box:
                table.do(Command("write", entry=Filled(box=advice.box)))
            else:
                self.throw(table, tuple(advice.keep))
        else:
            self.throw(table)

    def _answer(self, query: Query) -> Command:
        """The truth, as a person who saw the throw would give it."""
        truth = self.truth
        if not truth or query.kind in ("lying", "stray"):
            return Command("dismiss")
        if truth.foul or len(truth.values) != query.seen.wanted.count:
            return Command("again")
        return Command("count", next((o for o in query.options if tuple(sorted(o)) == truth.values), truth.values))
