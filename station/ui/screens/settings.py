"""The settings that a table changes, and looking after the station. The rest are in the settings file."""

from collections.abc import Mapping
from functools import partial
from operator import attrgetter
from typing import Any

from station.ui.app import Station
from station.ui.toolkit.menu import Item, Menu

SWITCH = {True: "on", False: "off"}
ADVANCE = {"auto": "by itself", "confirm": "on a press"}
ROTATION = {"auto": "automatic", 0: "0°", 90: "90°", 180: "180°", 270: "270°"}
EVIDENCE = {100: "100 MB", 500: "500 MB", 2000: "2 GB", 0: "none"}


def settings_menu(station: Station) -> Menu:
    def choice(label: str, key: str, words: Mapping[Any, str], about: str) -> Item:
        value, values = attrgetter(key)(station.settings), list(words)
        following = values[(values.index(value) + 1) % len(values)] if value in values else values[0]
        change = partial(station.change_settings, {key: following})
        return Item(label, change, words.get(value, str(value)), about, verb="Change")

    def items() -> list[Item]:
        pictures = (
            "Each throw's picture is kept, cropped to the play area. Past this limit the oldest go; scores never do."
        )
        return [
            choice(
                "A turn passes", "play.advance", ADVANCE, "After a player's last roll, the turn can wait for a press."
            ),
            choice("Spoken caller", "sound.voice", SWITCH, "Calls the rolls, the bonuses and whose turn it is."),
            choice("Buzzer", "sound.beeps", SWITCH, "A different sound for ready, counted, roll again and check."),
            choice(
                "YARDzee coach",
                "play.hints",
                SWITCH,
                "A hint when asked for, and a review after the game. Never in a tournament.",
            ),
            choice("Twelvz Up odds", "play.odds", SWITCH, "Each player's chance of winning, after every roll."),
            choice("Pictures kept", "play.evidence_mb", EVIDENCE, pictures),
            choice("Turn the screen", "display.rotation", ROTATION, "Automatic lays an upright display on its side."),
            *_camera_items(station),
            Item(
                "Back up to USB",
                partial(station.in_background, _back_up),
                about="Games, players, pictures and the camera's set-up.",
            ),
            Item(
                "Fault report to USB",
                partial(station.in_background, _report),
                about="A file to send to whoever helps you.",
            ),
        ]

    return Menu("Settings", items)


def set_up_camera(station: Station) -> None:
    from station.ui.wizard import set_up

    station.stack.push(set_up(station))


def _teach(station: Station) -> None:
    from station.ui.wizard import teach

    station.stack.push(teach(station))


def _camera_items(station: Station) -> list[Item]:
    aim = "Check the buttons, aim the camera and find the box. The old set-up stays until the new one passes."
    teach = "For a die that is read badly: show each face a few times."
    items = [
        Item("Set up the camera", partial(set_up_camera, station), about=aim),
        Item("Teach a die", partial(_teach, station), about=teach),
    ]
    return items if station.camera else []


def _back_up() -> str:
    from station.maintenance.backup import to_usb

    return f"Backed up to the USB stick as {to_usb().name}"


def _report() -> str:
    from station.maintenance.doctor import report_to_usb

    return f"Saved on the USB stick as {report_to_usb().name}"
