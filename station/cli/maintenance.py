"""Looking after a station: `doctor`, `settings`, `wiring`, `backup` and `restore`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from station.errors import StationError


def doctor(
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object for each check.")] = False,
    camera: Annotated[str | None, typer.Option(help="auto, pi, usb:N, a URL or a video; else the setting.")] = None,
    report: Annotated[Path | None, typer.Option(metavar="FILE.zip", help="Also write a fault report to send.")] = None,
) -> None:
    """Check the camera, pins, screen, sound, models, storage, power and temperature."""
    from station.maintenance.doctor import examine, write_report

    findings = []
    for finding in examine(camera):
        findings.append(finding)
        print(json.dumps(finding.as_json()) if as_json else finding, flush=True)
    if report:
        write_report(report, findings)
        typer.echo(
            f"The report is in {report}. It holds a picture from the camera, but no games, names or passwords.",
            err=True,
        )
    if not all(finding.ok for finding in findings):
        raise typer.Exit(1)


def settings() -> None:
    """Print where the settings file is, after making it if need be and checking it."""
    from station.storage.settings import load_settings, settings_path, write_defaults

    write_defaults(settings_path())
    load_settings()
    print(settings_path())


def wiring(
    svg: Annotated[Path | None, typer.Option(metavar="FILE.svg", help="Also draw it.")] = None,
) -> None:
    """Print which pin each button, light and the buzzer goes to, as the settings have it."""
    from station.maintenance.wiring import picture, table
    from station.storage.settings import load_settings

    chosen = load_settings()
    print(table(chosen), end="")
    if svg:
        svg.write_text(picture(chosen), "utf-8", newline="\n")


def backup(
    file: Annotated[Path | None, typer.Argument(help="The zip file to write; without it, one on a USB stick.")] = None,
    with_secrets: Annotated[
        bool, typer.Option("--with-secrets", help="Include the camera's password and the event keys.")
    ] = False,
) -> None:
    """Save games, pictures, rigs, taught dice and settings in one file."""
    from station.maintenance.backup import back_up, to_usb

    if file is None:
        print(f"Saved {to_usb(with_secrets).name} on the USB stick, which can be pulled out now.")
    elif file.exists():
        raise StationError(f"{file}: already exists; name a new file")
    else:
        print(f"Saved {back_up(file, with_secrets):,} files in {file}.")


def restore(
    file: Annotated[Path | None, typer.Argument(help="What `backup` wrote; without it, a USB stick's latest.")] = None,
) -> None:
    """Put a backup in place of what is stored now, which is kept beside it."""
    from station.maintenance import backup as backups

    file, (aside, to_enter_again) = (file, backups.restore(file)) if file else backups.from_usb()
    print(f"Restored {file}." + (f" What was stored before is now in {aside}." if aside else ""))
    if to_enter_again:
        print("A backup holds no secrets, so these must be entered again:", *to_enter_again, sep="\n- ")
