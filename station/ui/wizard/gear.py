"""Asks what box and dice there are."""

from collections.abc import Callable
from functools import partial

from calibration.limits import BOX_RANGE_MM, DIE_RANGE_MM
from station.ui.toolkit.menu import Menu, MenuItem
from station.ui.wizard import parts
from station.ui.wizard.draft import Draft
from station.ui.wizard.number import Number
from vision.reading import DieKind

DICE: dict[tuple[DieKind, ...], str] = {("d12", "d6"): "both games", ("d12",): "one d12", ("d6",): "five d6"}
SIZES = (
    ("length_mm", "Box length", "Measure the floor inside the box, along its longer side.", BOX_RANGE_MM),
    ("width_mm", "Box width", "Measure the floor inside the box, along its shorter side.", BOX_RANGE_MM),
    ("die_mm", "Die size", "Measure a die from one face to the opposite face.", DIE_RANGE_MM),
)


class Gear(Menu):
    subtitle = parts.step("Box")

    def __init__(self, draft: Draft, then: Callable[[], object]) -> None:
        super().__init__("Your box and dice")
        self.draft, self.then = draft, then

    def items(self) -> list[MenuItem]:
        about = "The game's own box is 305 by 229 mm inside, with 16 mm dice. Any other size and felt will do."
        items = [MenuItem("These are right", self.then, about=about, verb="Next")]
        for key, name, about, limits in SIZES:
            value = getattr(self.draft, key)
            entry = Number(name, about, value, " mm", limits, partial(setattr, self.draft, key))
            items.append(MenuItem(name, partial(self.open, entry), f"{value:g} mm", about, verb="Change"))
        about = "The dice that you have to hand for the test rolls."
        return [*items, MenuItem("Dice", self._other_dice, DICE[self.draft.dice], about, verb="Change")]

    def _other_dice(self) -> None:
        choices = list(DICE)
        self.draft.dice = choices[(choices.index(self.draft.dice) + 1) % len(choices)]
