"""The installer's logic. `.ci/run` also runs it for real, under a prefix, over Debian's own packages."""

import configparser
import importlib.util
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from support.programs import absent, need

from station.maintenance import install
from station.maintenance.install import mains, packages
from station.maintenance.install.installer import Installer, InstallError
from station.storage.settings import write_defaults

PROJECT = Path(__file__).parents[3]
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


class Rehearsal(Installer):
    """A trial that skips the slow programs, and leaves what they would have."""

    pip_fails = False

    def _run(self, *command, capture=False):
        if "venv" in command:
            (program := command[-1] / "bin/dice-station").parent.mkdir(parents=True, exist_ok=True)
            program.touch(0o755)
        elif "pip" in command and self.pip_fails:
            raise InstallError("pip failed")
        elif str(command[-1]).endswith("settings.toml"):
            write_defaults(command[-1])
        return ""


@pytest.fixture
def installed(tmp_path):
    installer = Rehearsal(PROJECT, tmp_path)
    installer.install("root")
    return installer


def service(installer):
    unit = configparser.ConfigParser(interpolation=None)
    unit.read(installer.unit)
    return unit["Service"]


def test_the_unit_passes_systemd_analyze_verify(installed):
    verdict = subprocess.run([need("systemd-analyze"), "verify", installed.unit], capture_output=True, text=True)
    assert verdict.returncode == 0
    assert "dice-station" not in verdict.stdout + verdict.stderr  # it only warns of a key that it does not know


def test_the_service_works_in_its_owners_data_folder(installed):
    folder = Path(service(installed)["WorkingDirectory"])
    assert (folder / "settings.toml").is_file()
    assert f'"DICE_STATION_HOME={folder}"' in service(installed)["Environment"]


def test_the_service_is_a_watched_kiosk(installed):
    unit = service(installed)
    assert (unit["Type"], unit["Restart"], unit["WatchdogSec"]) == ("notify", "always", "30")
    assert {"SDL_VIDEODRIVER=kmsdrm", "SDL_RENDER_VSYNC=1", "DICE_STATION_KIOSK=1"} < set(unit["Environment"].split())


def test_upgrading_and_uninstalling_keep_what_is_stored(installed, capsys):
    folder = Path(service(installed)["WorkingDirectory"])
    stored = {"settings.toml": "[buttons]\nup = 4\n", "rig.json": "{}", "journal.sqlite": "games"}
    for name, text in stored.items():
        (folder / name).write_text(text)
    for environment in "ba":
        installed.install("root")
        assert installed.command.resolve() == installed.program / environment / "bin/dice-station"
        assert sorted(path.name for path in installed.program.iterdir()) == [environment, "current"]
    assert capsys.readouterr().out.count("systemctl stop") == 2
    installed.uninstall()
    installed.uninstall()
    assert not any(path.exists() for path in (installed.program, installed.unit, installed.rules, installed.command))
    assert {path.name: path.read_text() for path in folder.iterdir()} == stored


def test_a_failed_upgrade_leaves_the_station_running_as_it_was(installed, capsys):
    before = installed.command.resolve()
    capsys.readouterr()
    installed.pip_fails = True
    with pytest.raises(InstallError):
        installed.install("root")
    assert installed.command.resolve() == before and before.exists()
    assert "systemctl" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"), [([], "not a Raspberry Pi"), (["--prefix", ".", "--user", "nobody-here"], "no user")]
)
def test_it_refuses_before_changing_anything(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(install, "pi_model", lambda: None)
    monkeypatch.setattr(install, "Installer", Rehearsal)
    with pytest.raises(SystemExit, match="2"):
        install.main(PROJECT, ["install", *arguments])
    assert cause in capsys.readouterr().err and not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("zone", "hertz"), [("America/Chicago", 60), ("America/Argentina/Cordoba", 50), ("Europe/London", 50)]
)
def test_the_mains_frequency_is_guessed_from_the_time_zone(tmp_path, monkeypatch, zone, hertz):
    (tmp_path / "localtime").symlink_to(tmp_path / "zoneinfo" / zone)
    monkeypatch.setattr(mains, "LOCALTIME", tmp_path / "localtime")
    assert mains.likely_mains_hz() == hertz


def wheel(folder, name, version, needs=""):
    info = f"{name}-{version}.dist-info"
    path = folder / f"{name}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(f"{name}/__init__.py", f"__version__ = {version!r}")
        requires = f"Requires-Dist: {needs}\n" if needs else ""
        archive.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{requires}")
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr(f"{info}/RECORD", "")
    return path


def test_pip_leaves_apts_numpy_alone(tmp_path, monkeypatch):
    """The real pip, offline, is offered NumPy 2 and a package whose newest release wants it."""
    pip = importlib.util.find_spec("pip") or absent("pip")
    environment, apt = tmp_path / "venv", tmp_path / "apt"
    with zipfile.ZipFile(wheel(tmp_path, "numpy", "1.24.2")) as numpy:
        numpy.extractall(apt)
    (apt / "pip").symlink_to(Path(pip.origin).parent)
    venv.create(environment, symlinks=True)
    Path(sysconfig.get_path("purelib", "venv", {"base": environment}), "apt.pth").write_text(f"{apt}\n")
    wheel(tmp_path, "numpy", "2.2.6")
    wheel(tmp_path, "greedy", "1.0", needs="numpy")
    wheel(tmp_path, "greedy", "2.0", needs="numpy>=2")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))

    Installer(PROJECT, tmp_path).pip_install(environment, "greedy")

    versions = "import greedy, numpy; print(greedy.__version__, numpy.__version__, numpy.__file__)"
    found = subprocess.check_output([environment / "bin/python", "-I", "-c", versions], text=True)
    assert found.strip() == f"1.0 1.24.2 {apt}/numpy/__init__.py"


def test_pip_is_not_asked_for_what_apt_gives():
    asked = " ".join(packages.pip_requirements(PROJECT))
    assert "typer" in asked and not any(name in asked for name in ("numpy", "opencv", "pygame"))


def test_the_installer_needs_nothing_but_python():
    command = [sys.executable, "-S", PROJECT / "start.py", "install", "--help"]
    assert "--prefix" in subprocess.check_output(command, text=True)


def test_pip_is_held_to_the_tested_versions(installed):
    constraints = (installed.current / "constraints.txt").read_text()
    assert constraints.startswith((PROJECT / "station/maintenance/install/constraints.txt").read_text())


def test_it_waits_while_the_pi_updates_its_own_package_lists(tmp_path, monkeypatch, capsys):
    (lock := tmp_path / "var/lib/apt/lists/lock").parent.mkdir(parents=True)
    hold = (
        "import fcntl, sys; file = open(sys.argv[1], 'w'); fcntl.lockf(file, fcntl.LOCK_EX); print(flush=True); input()"
    )
    said_meanwhile = []
    with subprocess.Popen([sys.executable, "-c", hold, lock], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as apt:
        apt.stdout.readline()

        def let_apt_finish(_):
            said_meanwhile.append(capsys.readouterr().out)
            apt.communicate(b"\n")

        monkeypatch.setattr("station.maintenance.install.installer.time.sleep", let_apt_finish)
        Rehearsal(PROJECT, tmp_path).install("root")
    assert said_meanwhile == ["==> Installing system packages\n"] and " update" in capsys.readouterr().out
