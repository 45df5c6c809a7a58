"""Programs from outside Python that some tests drive."""

import os
import shutil
import subprocess

import pytest


def absent(what):
    """Skips the test, except in CI, where everything must run."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")


def need(program):
    """The program's path."""
    return shutil.which(program) or absent(f"{program}, which is not installed")


def need_font(letter):
    if not subprocess.check_output([need("fc-list"), f":charset={ord(letter):x}"]):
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
