"""The `dice-station` command. Each command's module imports its heavy dependencies only when it runs."""

import importlib
import os
import sys

import typer

# Command name -> "module:function" in this package, in the order that --help lists them.
COMMANDS: dict[str, str] = {
    "play": "play:play",
    "demo": "play:demo",
    "replay": "play:replay",
    "score": "score:score",
    "coach": "score:coach",
    "games": "stored:games",
    "export": "stored:export",
    "stats": "stored:stats",
    "calibrate": "calibrate:calibrate",
    "read": "read:read",
    "watch": "watch:watch",
    "teach": "teach:teach",
    "bench": "bench:bench",
    "desk": "desk:desk",
    "join": "desk:join",
    "verify": "desk:verify",
    "doctor": "care:doctor",
    "settings": "care:settings",
    "wiring": "care:wiring",
    "backup": "care:backup",
    "restore": "care:restore",
}


def build_app(wanted: str | None = None) -> typer.Typer:
    """The application, holding only the wanted command when there is one, which keeps start-up quick."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Watch real dice and keep the score.")(lambda: None)
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        module, function = COMMANDS[name].split(":")
        app.command(name)(getattr(importlib.import_module(f"{__name__}.{module}"), function))
    return app


def describe(error: Exception) -> str:
    """An error in a line that names the file, if it has one, and the cause."""
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Bad input ends with a message and status 2; only DICE_STATION_DEBUG=1 shows a traceback."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        build_app(next(iter(arguments), None))(arguments, prog_name="dice-station")
    except Exception as error:
        if os.environ.get("DICE_STATION_DEBUG"):
            raise
        if isinstance(error, ValueError | OSError):
            print(f"dice-station: {describe(error)}", file=sys.stderr)
            sys.exit(2)
        print(f"dice-station: internal fault ({error!r}); DICE_STATION_DEBUG=1 shows where", file=sys.stderr)
        sys.exit(1)
