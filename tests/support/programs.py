"""Programs from outside Python that some tests drive."""

import os
import shutil
import subprocess

import pytest

from station.fonts.folders import font_with


def absent(what):
    """Skips the test, except in CI, where everything must run."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")


def need(program):
    """The program's path."""
    return shutil.which(program) or absent(f"{program}, which is not installed")


def need_font(letter):
    listing = ["fc-list", f":charset={ord(letter):x}"]
    if not (subprocess.check_output(listing) if shutil.which("fc-list") else font_with(letter)):
        absent(f"a font with {letter}, such as Noto's")


def stand_in(folder, monkeypatch, name, script):
    """Puts a shell script first on the PATH under a program's name."""
    if os.name != "posix":
        pytest.skip("needs a POSIX shell")
    (folder / "bin").mkdir(exist_ok=True)
    program = folder / "bin" / name
    program.write_text(f'#!/bin/sh\ncd "{folder}"\n{script}\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)
