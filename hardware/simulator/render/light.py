"""The lamp and the room."""

from dataclasses import dataclass, field

from hardware.simulator.render.arrays import Array, Rng, heading, log_uniform


@dataclass(frozen=True, eq=False)
class Light:
    """A level surface in the open gets full light: `ambient` from the room and the rest from the lamp."""

    direction: Array = field(default_factory=lambda: heading(130, 30))  # toward the lamp
    ambient: float = 0.45
    softness: float = 0.15  # the lamp's width, in radians
    fill: Array = field(default_factory=lambda: heading(300, 40))  # toward a window, which shows in glossy dice
    tube: float = 0.0  # the strength of a strip light, which leaves streaks on glossy dice

    def on_level(self, unshaded: Array) -> Array:
        """The light on a level surface that sees this much of the lamp."""
        return self.ambient + (1 - self.ambient) * unshaded


def random_light(rng: Rng) -> Light:
    lamp, window = heading(rng.uniform(0, 360), rng.uniform(0, 62)), heading(rng.uniform(0, 360), rng.uniform(0, 85))
    ambient, tube = min(log_uniform(rng, 0.1, 1), 0.9), log_uniform(rng, 0.1, 1.5) * (rng.random() < 0.2)
    return Light(lamp, ambient, log_uniform(rng, 0.03, 0.5), window, tube)
