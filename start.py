#!/usr/bin/env python3
"""Sets Dice Station up and runs it. It needs only Python 3.11 or newer.

  python3 start.py demo             watch a simulated game
  python3 start.py test             run the tests; what follows goes to pytest
  python3 start.py COMMAND ...      any other dice-station command; `--help` after it explains it
  sudo python3 start.py install     make this Raspberry Pi a station, or upgrade it
  sudo python3 start.py uninstall   undo that, keeping games and rigs

On Windows, write `py` for `python3`.
Only the last two touch anything outside the .venv folder beside this file.
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
VENV = PROJECT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Without --prefer-binary, pip compiles the newest OpenCV on a Mac that only an older one has a wheel for.
PIP_INSTALL = ("-m", "pip", "install", "--prefer-binary", "--quiet", "--disable-pip-version-check")
# The tests run the real picamera2 over a stand-in for libcamera. Its other dependencies need a compiler, and go unused.
CAMERA_TEST_PACKAGES = ("picamera2==0.3.38", "videodev2")
SIDE_BY_SIDE = ("-n", "auto", "--maxprocesses", "4", "--dist", "loadfile")


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Dice Station needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    command = arguments[0] if arguments else "--help"
    if command in ("-h", "--help"):
        print(__doc__)
    elif command in ("install", "uninstall"):
        sys.dont_write_bytecode = True  # or root would own files in the checkout
        from station.maintenance.install import main as install

        install(PROJECT, arguments)
    elif command == "test":
        prepare(for_tests=True)
        os.chdir(PROJECT)
        become("pytest", [*SIDE_BY_SIDE, *arguments[1:]])
    else:
        prepare(for_tests=False)
        become("station", arguments)


def prepare(for_tests):
    """Fills .venv, unless that was already done for this folder and this pyproject.toml."""
    wanted = hashlib.sha256(bytes(PROJECT) + (PROJECT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / ("ready-to-test" if for_tests else "ready")
    if not PYTHON.exists():
        make_venv()
    elif stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing into .venv; this takes a minute or two, the first time only.", file=sys.stderr)
    pip("--editable", ".[test]" if for_tests else ".")
    if for_tests and sys.platform == "linux":
        pip("--no-deps", *CAMERA_TEST_PACKAGES)
    for done in {stamp, VENV / "ready"}:
        done.write_text(wanted)


def make_venv():
    if not importlib.util.find_spec("ensurepip"):
        sys.exit("This Python cannot make a virtual environment. Run: sudo apt install python3-venv")
    made = False
    try:
        made = subprocess.call([sys.executable, "-m", "venv", "--clear", VENV], stdout=sys.stderr) == 0
    finally:
        if not made:  # half a venv would pass for a whole one next time
            shutil.rmtree(VENV, ignore_errors=True)
    if not made:
        sys.exit(f"{VENV} could not be made; the cause is above.")


def pip(*arguments):
    if subprocess.call([PYTHON, *PIP_INSTALL, *arguments], cwd=PROJECT, stdout=sys.stderr):
        sys.exit("pip failed; the cause is above. Check the internet connection and run this again.")


def become(module, arguments):
    command = [str(PYTHON), "-P", "-m", module, *arguments]  # -P: nothing is imported from the current folder
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
