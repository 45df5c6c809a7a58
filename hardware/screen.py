"""What SDL must be told in order to draw straight to a Pi's screen."""

import os
import re
import sys
from pathlib import Path

from hardware.pins import pi_model

DRM = Path("/sys/class/drm")


def has_desktop() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def on_pi_console() -> bool:
    return bool(pi_model()) and not has_desktop()


def kmsdrm_hints() -> dict[str, str]:
    """Environment variables, to be set before SDL's display starts."""
    hints = {"SDL_RENDER_VSYNC": "1"}  # flips that do not wait have garbled the screen under several Pi kernels
    if (card := _connected_card()) is not None:
        hints["SDL_KMSDRM_DEVICE_INDEX"] = card
    return hints


def _connected_card() -> str | None:
    """A Pi 5's touch display is a card of its own, whose number changes from boot to boot. SDL 2.26 can miss it."""
    screens = []
    for status in DRM.glob("card*-*/status"):
        named = re.fullmatch(r"card(\d+)-(.+)", status.parent.name)
        if named and status.read_text().strip() == "connected":
            card, connector = named.groups()
            # Those two may claim a screen that is not there. Of the others, the name decides alike at every boot.
            screens.append((connector.startswith(("Composite", "Writeback")), connector, card))
    return min(screens)[2] if screens else None
