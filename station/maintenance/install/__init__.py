"""Turns Raspberry Pi OS into a station. It runs before anything is installed, so it keeps to the standard library."""

import argparse
import os
import sys
from pathlib import Path

from hardware.pins import pi_model
from station.maintenance.install.installer import Installer, InstallError


def main(project: Path, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="sudo python3 start.py")
    parser.add_argument("action", choices=["install", "uninstall"])
    parser.add_argument("--user", default=os.environ.get("SUDO_USER"), help="who the station runs as (default: you)")
    parser.add_argument(
        "--prefix", type=Path, help="a trial: put every file under this folder, and only print changes to the system"
    )
    options = parser.parse_args(arguments)
    try:
        if not options.prefix and options.action == "install" and not pi_model():
            raise InstallError("This is not a Raspberry Pi. Here, use `python3 start.py demo` or `play`.")
        if not options.prefix and (sys.platform != "linux" or os.geteuid() != 0):
            raise InstallError(f"This needs root: sudo python3 start.py {options.action}")
        installer = Installer(project, options.prefix)
        if options.action == "install":
            installer.install(options.user)
        else:
            installer.uninstall()
    except (InstallError, OSError) as error:
        parser.exit(2, f"start.py: {error}\n")
