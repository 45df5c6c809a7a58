"""The `dice-station` command. Each command's module imports its heavy dependencies only when it runs."""

import atexit
import gc
import importlib
import io
import logging
import os
import sys

import typer

from station.errors import explain, is_expected
from station.storage.logs import logging_to

# Command name -> "module:function" in this package, in the order that --help lists them.
COMMANDS: dict[str, str] = {
    "play": "play:play",
    "demo": "play:demo",
    "replay": "play:replay",
    "score": "score:score",
    "coach": "score:coach",
    "games": "history:games",
    "export": "history:export",
    "stats": "history:stats",
    "calibrate": "calibrate:calibrate",
    "read": "read:read",
    "watch": "watch:watch",
    "teach": "teach:teach",
    "bench": "bench:bench",
    "cases": "bench:cases",
    "desk": "desk:desk",
    "join": "desk:join",
    "verify": "desk:verify",
    "doctor": "maintenance:doctor",
    "settings": "maintenance:settings",
    "wiring": "maintenance:wiring",
    "backup": "maintenance:backup",
    "restore": "maintenance:restore",
}
LASTING = ("play", "desk")  # nobody may be watching these, so why they ended is always logged
log = logging.getLogger(__name__)


def build_app(wanted: str | None = None) -> typer.Typer:
    """The application, holding only the wanted command when there is one, which keeps start-up quick."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Watch real dice and keep the score.")(lambda: None)
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        module, function = COMMANDS[name].split(":")
        app.command(name)(getattr(importlib.import_module(f"{__name__}.{module}"), function))
    return app


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Bad input ends with a message and status 2, and a bug with status 1 and a traceback in the log."""
    arguments = sys.argv[1:] if arguments is None else arguments
    wanted = next(iter(arguments), "")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # redirected on Windows, it has only the local code page
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")  # or a webcam on Windows is slow to open
    atexit.register(gc.freeze)  # or Python walks every loaded module for garbage, just before it ends
    with logging_to(wanted if wanted in COMMANDS else "help"):
        try:
            build_app(wanted)(arguments, prog_name="dice-station")
        except Exception as error:
            if os.environ.get("DICE_STATION_DEBUG"):
                raise
            if wanted in LASTING:
                log.error(explain(error))
            else:
                print(f"dice-station: {explain(error)}", file=sys.stderr)
            sys.exit(2 if is_expected(error) else 1)
