"""The steps of installing, upgrading and uninstalling. Each is safe to run again."""

import os
import re
import shlex
import shutil
import subprocess
import time
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from station.maintenance.install import packages
from station.maintenance.install.mains import likely_mains_hz

SERVICE = "dice-station.service"
SYSTEM_PYTHON = "/usr/bin/python3"
APT_PATIENCE_S = 300  # a new Pi may still be busy with its own updates
APT_GET = ("apt-get", "-o", f"DPkg::Lock::Timeout={APT_PATIENCE_S}")
GROUPS = ("audio", "gpio", "input", "render", "video")
FIRST_USER_ID = 1000
WRITE_SETTINGS = """
import pathlib, sys
from station.storage.settings import Settings, save_settings
save_settings(Settings().changed({"camera.mains_hz": int(sys.argv[1])}), pathlib.Path(sys.argv[2]))
"""


class InstallError(Exception):
    """A step that could not be done."""


class Installer:
    """With a `prefix` it is a trial: files go under that folder, and commands that change the system are only shown."""

    def __init__(self, project: Path, prefix: Path | None = None) -> None:
        self._project, self._trial = project, prefix is not None
        self._root = (prefix or Path("/")).resolve()
        self.program = self._root / "opt/dice-station"
        self.current = self.program / "current"
        self.command = self._root / "usr/local/bin/dice-station"
        self.unit = self._root / "etc/systemd/system" / SERVICE
        self.rules = self._root / "etc/polkit-1/rules.d/50-dice-station.rules"

    def install(self, user: str | None) -> None:
        account = _account(user)
        data = self._root / Path(account.pw_dir, ".local/share/dice-station").relative_to("/")
        umask = os.umask(0o022)  # the station's user must be able to read what root installs
        try:
            _say("Installing system packages")
            _wait_for_lock(self._root / "var/lib/apt/lists/lock")  # which apt's own timeout does not cover
            self._change_system(*APT_GET, "update")
            self._change_system(*APT_GET, "install", "--yes", "--no-install-recommends", *packages.APT)
            _say("Installing Dice Station")
            environment = self._build()
            _say("Setting up the service")
            self._prepare_account(account, data, environment)
            self._start(account.pw_name, data, environment)
        finally:
            os.umask(umask)
        _say("The trial is over." if self._trial else "Done. The station is starting, and will at every boot.")
        print(f"Games and settings are in {data}. If anything is amiss, run: dice-station doctor")
        if (self._root / "etc/systemd/system/display-manager.service").exists():
            print("A desktop would hold the screen. Run: sudo systemctl set-default multi-user.target && sudo reboot")

    def uninstall(self) -> None:
        if self.unit.exists():
            self._change_system("systemctl", "stop", SERVICE)
            self._change_system("systemctl", "disable", SERVICE)
        for path in (self.unit, self.rules, self.command):
            path.unlink(missing_ok=True)
        if self.program.exists():
            shutil.rmtree(self.program)
        self._change_system("systemctl", "daemon-reload")
        self._change_system("systemctl", "start", "getty@tty1.service")
        _say("Uninstalled. Games, rigs and settings are still in ~/.local/share/dice-station.")

    def _build(self) -> Path:
        """A new environment beside the one in use, so that a failed upgrade leaves the station as it was."""
        environment = self.program / ("b" if self.current.resolve().name == "a" else "a")
        self._run(SYSTEM_PYTHON, "-m", "venv", "--clear", "--system-site-packages", environment)
        self.pip_install(environment, *packages.pip_requirements(self._project))
        self.pip_install(environment, "--no-deps", "--force-reinstall", self._project)
        drivers = ["gpiozero"] if self._trial else ["gpiozero", "picamera2"]
        self._run(environment / "bin/python", "-I", "-c", packages.CHECK_IMPORTS, *drivers)
        return environment

    def pip_install(self, environment: Path, *arguments: str | Path) -> None:
        """At the versions that were tested, and with apt's NumPy, OpenCV and pygame kept in place."""
        python, constraints = environment / "bin/python", environment / "constraints.txt"
        tested = files(__package__).joinpath("constraints.txt").read_text("utf-8")
        constraints.write_text(tested + self._run(python, "-I", "-c", packages.PRINT_CONSTRAINTS, capture=True))
        options = ("--quiet", "--disable-pip-version-check", "--prefer-binary", "--constraint", constraints)
        self._run(python, "-s", "-m", "pip", "install", *options, *arguments)

    def _prepare_account(self, account: Any, data: Path, environment: Path) -> None:
        import grp

        groups = sorted({group.gr_name for group in grp.getgrall()}.intersection(GROUPS))
        self._change_system("usermod", "--append", "--groups", ",".join(groups), account.pw_name)
        as_owner = [] if self._trial else ["runuser", "--user", account.pw_name, "--"]
        if not (settings := data / "settings.toml").exists():
            mains_hz = likely_mains_hz()
            self._run(*as_owner, environment / "bin/python", "-I", "-c", WRITE_SETTINGS, str(mains_hz), settings)
            print(f"  Going by the time zone, the mains here are at {mains_hz} Hz. If not, set camera.mains_hz.")

    def _start(self, user: str, data: Path, environment: Path) -> None:
        previous = self.current.resolve() if self.current.is_symlink() else None
        self._change_system("sync")  # the new files must be on the card before anything points at them
        _link(self.current, environment)
        _link(self.command, self.current / "bin/dice-station")
        for target, template in ((self.unit, SERVICE), (self.rules, "dice-station.rules")):
            text = Template(files(__package__).joinpath(template).read_text("utf-8"))
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(text.substitute(user=user, data=data, command=self.command))
        self._change_system("systemctl", "daemon-reload")
        self._change_system("systemctl", "enable", SERVICE)
        if previous:
            self._change_system("systemctl", "stop", SERVICE)
            shutil.rmtree(previous, ignore_errors=True)
        self._change_system("sync")
        # Last, and without waiting: starting takes over the console that this may be running on.
        self._change_system("systemctl", "start", "--no-block", SERVICE)

    def _change_system(self, *command: str) -> None:
        if self._trial:
            print(f"  would run: {shlex.join(command)}", flush=True)
        else:
            self._run(*command)

    def _run(self, *command: str | Path, capture: bool = False) -> str:
        environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
        output = subprocess.PIPE if capture else None
        result = subprocess.run(command, stdout=output, text=True, env=environment, cwd="/")
        if result.returncode:
            name = " ".join(map(str, command[:5])).partition("\n")[0].strip()
            raise InstallError(f"`{name} ...` failed; the cause is above. It is safe to run this again.")
        return result.stdout


def _account(user: str | None) -> Any:
    import pwd

    try:
        account = pwd.getpwnam(user) if user else pwd.getpwuid(os.getuid() or FIRST_USER_ID)
    except KeyError:
        raise InstallError(f"There is no user {user or 'but root'}; name one with --user.") from None
    if not re.fullmatch(r"[\w.-]+:/[\w./ -]*", f"{account.pw_name}:{account.pw_dir}"):
        raise InstallError(f"A service cannot use the name or home folder of {account.pw_name}; try another --user.")
    return account


def _wait_for_lock(path: Path) -> None:
    import fcntl

    for _ in range(APT_PATIENCE_S if path.exists() else 0):
        with suppress(BlockingIOError), path.open("ab") as file:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return
        time.sleep(1)


def _link(path: Path, target: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.unlink(missing_ok=True)
    draft.symlink_to(target)
    draft.replace(path)


def _say(text: str) -> None:
    print(f"==> {text}", flush=True)
