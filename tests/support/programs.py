"""Programs from outside Python that some tests drive."""

import os
import shutil

import pytest


def absent(what):
    """Skips the test, except in CI, where everything must run."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")


def need(program):
    """The program's path."""
    return shutil.which(program) or absent(f"{program}, which is not installed")
