"""A rig in words: what it is, and how sure."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from calibration import Rig


def give_or_take(rig: "Rig") -> str:
    """How far a flat die may seem to lean."""
    return f"\N{PLUS-MINUS SIGN} {rig.lean_doubt_deg:.1f}\N{DEGREE SIGN}" if rig.lean_doubt_deg >= 0.05 else "measured"


def describe(rig: "Rig") -> str:
    if rig.shape == "none":
        floor = "No tray."
    else:
        floor = f"A {rig.box_mm[0]:.0f}x{rig.box_mm[1]:.0f} mm {rig.shape}{' that must stay put' if rig.fixed else ''}."
    if rig.shape == "box":
        return floor if rig.lean_doubt_deg < 0.05 else f"{floor} A die's lean is known to {give_or_take(rig)}."
    return f"{floor} The floor's tilt is known to {give_or_take(rig)}, from {len(rig.flat_dice)} dice."
