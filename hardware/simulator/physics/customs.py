"""How the people at one table like to play."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hardware.simulator.physics.player import Gathering, PhysicsPlayer
from hardware.simulator.physics.releases import Style
from hardware.simulator.render.arrays import Rng, pick

ANY_WAY = None  # by hand or from the cup
FAVOURITES: tuple[Style | None, ...] = (ANY_WAY,) * 5 + ("tower", "tower", "cup", "cup", "slam", "slam")


@dataclass(frozen=True)
class Customs:
    """Each throw and each disturbance is drawn from these."""

    styles: tuple[Style | None, ...]
    gatherings: tuple[Gathering, ...]
    mishaps: tuple[Callable[[], None], ...]  # which may turn dice over
    distractions: tuple[Callable[[], None], ...]

    @classmethod
    def adopt(
        cls, rng: Rng, player: PhysicsPlayer, unfamiliar: bool = False, favourites: Sequence[Style | None] = FAVOURITES
    ) -> "Customs":
        """Sets up any tower or cup. Nothing is ever trained or fitted on the three `unfamiliar` habits."""
        favourite = pick(rng, favourites)
        if favourite == "tower":
            player.stand_tower()
        elif favourite and rng.random() < (1 if favourite == "cup" else 0.3):
            player.stand_cup()
        styles: tuple[Style | None, ...] = (favourite,) * 5 + (ANY_WAY,)
        gatherings: tuple[Gathering, ...] = ("pick", "pick", "sweep") if rng.random() < 0.4 else ("pick",)
        mishaps = player.push, player.bump_table, player.turn_over, player.set_down
        distractions = (player.fidget,) * 4 + (player.reach_in,)
        if unfamiliar:
            return cls((*styles, "palm", "palm"), (*gatherings, "tip"), mishaps, (*distractions, player.pass_pad))
        return cls(styles, gatherings, mishaps, distractions)

    def prepare(self, rng: Rng, player: PhysicsPlayer) -> None:
        """For the next throw."""
        player.style, player.gathering = pick(rng, self.styles), pick(rng, self.gatherings)
