"""`dice-station play`, `replay` and `demo`: the one loop on three kinds of source."""

import logging
import re
import threading
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from station.cli.read import JsonOption, RigOption
from station.errors import NewerFormatError, StationError, is_expected
from station.games.catalogue import DEFAULT_GAME, GAMES

if TYPE_CHECKING:
    from station.journal import Opened
    from station.play.devices import Devices
    from station.storage.settings import Settings
    from station.ui.app import App
    from station.ui.toolkit.window import Window

CAMERA_HELP = "auto, pi, usb:N, phone, sim, none, a stream's URL or a video."
DEMO_PLAYERS = "Red,Blue"
DEMO_LINGER_S = 30  # a demo that nobody has touched closes this long after its end
DEMO_MOST_S = 4 * 3600  # of simulated time

GameOption = Annotated[str | None, typer.Option(metavar="|".join(GAMES), help="The game.")]
PlayersOption = Annotated[str | None, typer.Option(metavar="A,B", help="The seating, clockwise.")]
GamesOption = Annotated[int, typer.Option(min=1, max=3, help="3 for a match, in a game that has them.")]
RulesOption = Annotated[str | None, typer.Option(metavar="RULE,RULE", help="House rules; else the settings'.")]
log = logging.getLogger(__name__)


def play(
    game: GameOption = None,
    players: PlayersOption = None,
    camera: Annotated[str | None, typer.Option(metavar="NAME", help=CAMERA_HELP)] = None,
    rig: RigOption = None,
    games: GamesOption = 1,
    rules: RulesOption = None,
    record: Annotated[Path | None, typer.Option(metavar="VIDEO.mkv", help="Save pictures and presses.")] = None,
) -> None:
    """Open the display, and play. With no game named, an unfinished one is resumed."""
    from station.journal import Journal
    from station.maintenance.backup import settle_restore
    from station.ui.launch import open_app, open_source, settings_or_defaults
    from station.ui.screens.players import Players
    from station.ui.screens.settings import set_up_camera
    from station.ui.toolkit.window import Window

    settle_restore()
    settings, mistake = settings_or_defaults()
    opened = _opened(game or DEFAULT_GAME, players or "Red", games, rules, settings)
    camera = camera or settings.camera.source
    if record and camera.strip().lower() == "none":
        raise StationError("--record needs a camera; games entered by button are kept in the journal anyway")
    woken = threading.Event()
    with Journal(finish_later=True) as journal:
        source = open_source(camera, rig, settings, journal.folder)
        with (
            open_app(journal, settings, source, record, _wired(woken)) as app,
            closing(Window(settings.display)) as window,
        ):
            app.notices.report("settings", mistake)
            app.finish_deleting()
            app.lineup.seated = opened.players if players else app.lineup.seated
            if game and players:
                app.start(opened)
            elif game:
                app.stack.push(Players(app, opened.game, games, opened.rules))
            elif unfinished := journal.unfinished(begun=True):
                app.take_up(unfinished, resumed=True)
            elif source.simulated_player and not len(journal):  # it brings its rig, so nothing else would offer this
                set_up_camera(app)
            _run(app, window, woken)


def replay(
    video: Annotated[Path, typer.Argument(metavar="VIDEO")],
    game: GameOption = None,
    players: PlayersOption = None,
    rig: RigOption = None,
    games: GamesOption = 1,
    rules: RulesOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score a filmed game. A recording from `play --record` brings its own game, players, rig and presses."""
    from hardware.footage import Footage
    from station.exports import print_result
    from station.play.recording import NOTES, rig_beside
    from station.ui.launch import CameraSource, load_rig, open_app, scratch_journal, settings_or_defaults, unwired
    from station.ui.replay import FootageReplay

    settings = unwired(settings_or_defaults()[0]).changed({"play.evidence_mb": 0})
    opened = _opened(game or DEFAULT_GAME, players or "Red", games, rules, settings)
    footage = Footage(video)
    version = footage.notes.get("presses") or 0
    if version not in range(NOTES["presses"] + 1):
        raise NewerFormatError(f"the presses of {video}", version, NOTES["presses"])
    if not version and not (game and players):
        raise StationError(f"{video}: give --game and --players, since it is not a recording from `play --record`")
    if not version and opened.setup.card.CHOICES:
        card = opened.setup.card
        log.warning(
            f"{card.TITLE} needs the presses that `play --record` saves; without them no {card.CHOICE_NAME} is chosen"
        )
    rig = rig or (rig_beside(video) if rig_beside(video).exists() else None)
    source = CameraSource(rig=load_rig(rig) if rig else None)
    with scratch_journal() as journal, open_app(journal, settings, source) as app:
        if not version:
            app.start(opened)
        try:
            sheets = FootageReplay(app, version).run(footage)
        except ValueError as error:
            if not is_expected(error):
                raise
            raise StationError(str(error) if str(video) in str(error) else f"{video}: {error}") from error
    if not sheets:
        raise StationError(f"{video}: no game was played in this recording")
    for sheet in sheets:
        print_result(sheet.match, as_json)


def demo(
    game: GameOption = None,
    headless: Annotated[bool, typer.Option("--headless", help="Use no screen, and print the sheet.")] = False,
    players: PlayersOption = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Throw the same dice each time.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Watch a whole game of simulated throws, read by the real reader. Space throws the dice yourself."""
    from station.exports import print_result
    from station.ui.launch import open_app, scratch_journal, settings_or_defaults, simulator, unwired
    from station.ui.toolkit.window import NoDisplay, Window

    settings = settings_or_defaults()[0].changed({"desk.share": False})
    opened = _opened(game or DEFAULT_GAME, players or DEMO_PLAYERS, 1, None, settings)
    try:
        window = None if headless else Window(settings.display, for_eyes=True)
    except NoDisplay as fault:
        log.warning(f"{fault.problem} The game is played without one.")
        window = None
    source, woken = simulator(seed, real_time=bool(window), automatic=True), threading.Event()
    settings = settings if window else unwired(settings)
    with scratch_journal() as journal, open_app(journal, settings, source, None, _wired(woken)) as app:
        app.start(opened)
        session = app.session
        assert session
        if window:
            with closing(window):
                _run(app, window, woken, DEMO_LINGER_S)
        else:
            _run_unseen(app, narrate=not as_json)
    print_result(session.match, as_json)


def _opened(game: str, players: str, games: int, rules: str | None, settings: "Settings") -> "Opened":
    """A match as the options describe it, or an error that says what is wrong with them."""
    from station.games import Setup
    from station.journal import Opened

    key = next((key for key in GAMES if _letters(key) == _letters(game)), game)
    usual = tuple(sorted(GAMES[key].own_rules(settings.play.house_rules))) if key in GAMES else ()
    chosen = usual if rules is None else tuple(_listed(rules.lower()))
    setup = Setup(key, tuple(_listed(players)), frozenset(chosen), games)
    if games > 1 and not setup.card.MATCHES:
        raise StationError(f"{setup.card.TITLE} is played one game at a time")
    return Opened(game=key, players=setup.players, rules=chosen, games=games)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _listed(text: str) -> list[str]:
    return [" ".join(part.split()) for part in re.split(r"[,;]", text) if part.strip()]


def _wired(woken: threading.Event) -> "partial[Devices]":
    from station.play.devices import Devices

    return partial(Devices, wake=woken.set)


def _run(app: "App", window: "Window", woken: threading.Event, linger_s: float | None = None) -> None:
    from station.ui.loop import Loop

    loop, playing_at = Loop(app, window), time.monotonic()
    for now in loop.live(woken):
        if not (app.session and app.session.match.finished):
            playing_at = now
        elif linger_s and now - playing_at > linger_s and app.simulated_player and not app.simulated_player.watched:
            app.stop()


def _run_unseen(app: "App", narrate: bool) -> None:
    """The simulated game, as fast as it can be drawn and read."""
    from station.ui.loop import Loop

    loop, session, camera, announcement = Loop(app), app.session, app.camera, None
    assert session and camera
    while not session.match.finished and (frame := camera.read()):
        if frame.t > DEMO_MOST_S:
            raise StationError("the simulated game does not end; `dice-station doctor` checks the reader")
        app.feed.take(frame)
        loop.step(frame.t)
        if narrate and announcement is not session.announcement:
            announcement = session.announcement
            print(announcement.in_a_line, flush=True)
