"""The settings that a table changes, and looking after the station. The rest are in the settings file."""

from collections.abc import Iterable, Mapping
from functools import partial
from operator import attrgetter
from typing import Any

from station.games.catalogue import title_of
from station.insights.parts import COACHES, ODDS
from station.play.sureness import describe, give_or_take
from station.storage.rigs import rig_file
from station.ui.app import MEGABYTE, App
from station.ui.screens.learned import LearnedDice
from station.ui.toolkit.menu import Dialog, Menu, MenuItem

NO_VOICE = "This computer has no voice to speak with. Install espeak-ng, and start again."
SWITCH = {True: "on", False: "off"}
ADVANCE = {"auto": "by itself", "confirm": "on a press"}
ROTATION = {"auto": "automatic", 0: "0°", 90: "90°", 180: "180°", 270: "270°"}
EVIDENCE = {100: "100 MB", 500: "500 MB", 2000: "2 GB", 0: "none"}


def settings_menu(app: App) -> Menu:
    def choice(label: str, key: str, words: Mapping[Any, str], about: str) -> MenuItem:
        value, values = attrgetter(key)(app.settings), list(words)
        following = values[(values.index(value) + 1) % len(values)] if value in values else values[0]
        change = (
            partial(_limit_pictures, app, following)
            if key == "play.evidence_mb"
            else partial(app.change_settings, {key: following})
        )
        return MenuItem(label, change, words.get(value, str(value)), about, verb="Change")

    def spoken(label: str, key: str, about: str) -> MenuItem:
        item = choice(label, key, SWITCH, about)
        return item if app.devices.caller.has_voice else item._replace(value="no voice", about=NO_VOICE)

    def items() -> list[MenuItem]:
        pictures = (
            "Each throw's picture is kept, cropped to the play area. Past this limit the oldest go; scores never do."
        )
        return [
            spoken("Play by ear", "sound.by_ear", "Every row, question and score is read aloud."),
            *_camera_items(app),
            choice(
                "A turn passes", "play.advance", ADVANCE, "After a player's last roll, the turn can wait for a press."
            ),
            spoken("Spoken caller", "sound.voice", "Calls the rolls, the bonuses and whose turn it is."),
            choice("Tunes", "sound.beeps", SWITCH, "A different sound for ready, counted, roll again and check."),
            choice(
                f"{_titles(COACHES)} coach",
                "play.hints",
                SWITCH,
                "A hint when asked for, and a review after the game. Never in a tournament.",
            ),
            choice(f"{_titles(ODDS)} odds", "play.odds", SWITCH, "Each player's chance of winning, after every roll."),
            choice("Celebrations", "play.celebrate", SWITCH, "Confetti and a fanfare for the best throws, and a win."),
            choice("Pictures kept", "play.evidence_mb", EVIDENCE, pictures),
            choice("Turn the screen", "display.rotation", ROTATION, "Automatic lays an upright display on its side."),
            choice("Learn the dice", "play.learn", SWITCH, "It learns each face from play, and so asks less often."),
            MenuItem(
                "What it has learned",
                lambda: app.stack.push(LearnedDice(app)),
                about="See the faces that it knows, or have it forget them.",
            ),
            MenuItem(
                "Back up to USB",
                partial(app.in_background, _back_up),
                about="Games, players, pictures and the camera's set-up.",
            ),
            MenuItem(
                "Fault report to USB",
                partial(app.in_background, _report),
                about="A file to send to whoever helps you.",
            ),
            MenuItem(
                "Misreads to USB",
                partial(app.in_background, partial(_save_cases, app)),
                about="The pictures of throws that were asked about or corrected. Only the dice show, and no names.",
            ),
        ]

    return Menu("Settings", items)


def _titles(games: Iterable[str]) -> str:
    return " and ".join(map(title_of, games))


def _limit_pictures(app: App, megabytes: int) -> None:
    """A limit below what is stored would delete pictures, so that is asked about first."""
    change = partial(app.change_settings, {"play.evidence_mb": megabytes})
    stored = app.journal.evidence.used_bytes // MEGABYTE
    if not 0 < megabytes < stored:
        change()
        return
    roomier = next((each for each in EVIDENCE if each > stored), 2 * stored)
    keep = MenuItem(f"No, allow {roomier:,} MB", partial(app.change_settings, {"play.evidence_mb": roomier}))
    text = f"{stored:,} MB of pictures are stored. The oldest {stored - megabytes:,} MB would be deleted."
    app.stack.push(Dialog(f"Keep only {EVIDENCE[megabytes]}?", text, keep, MenuItem("Yes, delete the oldest", change)))


def set_up_camera(app: App) -> None:
    from station.ui.wizard import set_up  # which loads OpenCV

    app.stack.push(set_up(app))


def choose_camera(app: App, scan: bool = False) -> None:
    """A camera that has no rig yet goes on to be set up. With `scan`, the phone's code is shown at once."""
    from station.ui.wizard import set_up
    from station.ui.wizard.choosing import CameraChoice

    def chosen() -> None:
        assert app.cameras
        choice.close()
        if not rig_file(app.journal.folder, app.cameras.identity or app.cameras.name).exists():
            app.stack.push(guide := set_up(app))
            guide.start_aiming()

    assert app.cameras
    app.stack.push(choice := CameraChoice(app, app.cameras, chosen))
    if scan:
        choice.show_code()


def another_box(app: App) -> Dialog:
    """It closes by itself once the box is back."""
    wait = MenuItem("No, it is coming back", lambda: None, icon="undo")
    set_up = MenuItem("Yes, set it up", partial(set_up_camera, app), icon="camera")
    dialog = Dialog(
        "Is this another tray?", "I cannot find the one that was set up. A new one takes four throws.", wait, set_up
    )
    dialog.stale = lambda: "box" not in app.notices.faults
    return dialog


def _teach(app: App) -> None:
    from station.ui.wizard import teach

    app.stack.push(teach(app))


def _camera_items(app: App) -> list[MenuItem]:
    aim = describe(app.rig) if app.rig else "Aim the camera and throw a few times. There is nothing to measure."
    teach = "For a die that is read badly: show each face a few times."
    items = [
        MenuItem("Set up the camera", partial(set_up_camera, app), give_or_take(app.rig) if app.rig else "", aim),
        MenuItem("Teach a die", partial(_teach, app), about=teach),
    ]
    if app.cameras:
        name = info.name if (info := app.cameras.switch.info) else "no picture"
        about = "Choose from what each camera sees, or use a phone. Each keeps its own set-up."
        items.insert(0, MenuItem("Camera", partial(choose_camera, app), name, about))
    return items if app.camera else []


def _back_up() -> str:
    from station.maintenance.backup import to_usb

    return f"Backed up to the USB stick as {to_usb().name}"


def _save_cases(app: App) -> str:
    from station.maintenance.bench.cases import cases_to_usb

    count, folder = cases_to_usb(app.journal)
    return f"Saved {count} on the USB stick, in {folder.name}"


def _report() -> str:
    from station.maintenance.doctor import report_to_usb

    return f"Saved on the USB stick as {report_to_usb().name}"
