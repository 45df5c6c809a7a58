"""What is imported is declared, and what the installer asks for is pinned."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from station.maintenance.install.packages import pip_requirements

PROJECT = Path(__file__).parents[1]
OURS = ("calibration", "hardware", "station", "vision")
FROM_APT_ONLY = {"lgpio", "libcamera", "picamera2"}
IMPORT_NAMES = {"cv2": ["opencv-python-headless"], "pygame": ["pygame"], "PIL": ["pillow"]}  # apt's may not say


def imported():
    for path in (path for package in OURS for path in (PROJECT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_every_package_that_is_imported_is_declared():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = (line for lines in project["optional-dependencies"].values() for line in lines)
    declared = {canonicalize_name(Requirement(line).name) for line in (*project["dependencies"], *extras)}
    providers = packages_distributions() | IMPORT_NAMES
    foreign = set(imported()) - {*sys.stdlib_module_names, *OURS, *FROM_APT_ONLY}
    assert "fastapi" in foreign
    assert not [name for name in foreign if declared.isdisjoint(map(canonicalize_name, providers.get(name, [name])))]


def test_every_package_that_the_installer_asks_for_is_pinned_to_a_version_that_will_do():
    lines = (PROJECT / "station/maintenance/install/constraints.txt").read_text().splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    for wanted in map(Requirement, pip_requirements(PROJECT)):
        assert pins[canonicalize_name(wanted.name)] in wanted.specifier, wanted
