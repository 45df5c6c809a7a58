"""What comes from apt and what from pip. picamera2 is built against apt's NumPy, so pip must never replace that."""

import re
import tomllib
from pathlib import Path

APT = (
    *("python3-numpy", "python3-opencv", "python3-pygame", "python3-venv"),
    *("python3-picamera2", "python3-gpiozero", "python3-lgpio"),
    *("libegl1", "libgbm1", "libgl1", "libgl1-mesa-dri", "libgles2"),  # for SDL to draw with no desktop
    *("alsa-utils", "espeak-ng"),
    *("fontconfig", "fonts-noto-core", "fonts-noto-cjk", "libfribidi0"),  # for names in any script
    *("polkitd", "udisks2"),  # to switch off, and to back up to a USB stick
)
# Distributions that apt stands in for. pip's pygame cannot drive a Pi's screen, and OpenCV runs the nets.
LEFT_TO_APT = frozenset({"numpy", "opencv-python-headless", "pygame", "pygame-ce"})
NOT_FOR_LINUX = frozenset({"cv2-enumerate-cameras"})

# Programs for the new environment's Python.
PRINT_CONSTRAINTS = """
import numpy
print(f"numpy=={numpy.__version__}")
for name in "opencv-python opencv-python-headless opencv-contrib-python pygame pygame-ce".split():
    print(f"{name}<0")  # no release fits, so pip stops rather than shadow apt's
"""
CHECK_IMPORTS = """
import importlib, sys
for name in ["numpy", "cv2", "pygame"]:
    if importlib.import_module(name).__file__.startswith(sys.prefix):
        sys.exit(f"pip has replaced apt's {name}")
for name in sys.argv[1:]:
    importlib.import_module(name)
import station.cli
station.cli.build_app()
"""


def pip_requirements(project: Path, *extras: str) -> list[str]:
    declared = tomllib.loads((project / "pyproject.toml").read_text("utf-8"))["project"]
    dependencies = declared["dependencies"] + [
        line for name in extras for line in declared["optional-dependencies"][name]
    ]
    return [line for line in dependencies if re.split(r"[^\w.-]", line)[0].lower() not in LEFT_TO_APT | NOT_FOR_LINUX]
