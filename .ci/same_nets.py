"""`record FILE` keeps what each net makes of seeded noise here. `compare FILE` holds another machine to that."""

import platform
import sys
from pathlib import Path

import cv2
import numpy as np

PROJECT = Path(__file__).parents[1]
sys.path.insert(0, str(PROJECT))
from calibration.nets import OnnxNet  # noqa: E402

INPUTS = {
    "tray": (5, 160, 112), "finder": (3, 128, 128), "detector": (4, 128, 128), "easy": (4, 48, 48), "body": (3, 64, 64),
    "lean": (5, 56, 56), "glance": (3, 32, 32), "d6": (3, 64, 64), "d12": (3, 64, 64), "mirror": (3, 64, 64),
}  # fmt: skip
TOLERANCE = 1e-3  # as a share of the net's largest output


def outputs():
    found = {}
    for package in ("calibration", "vision"):
        for path in (PROJECT / package).rglob("*.onnx.gz"):
            name = path.name.removesuffix(".onnx.gz")
            noise = np.random.default_rng(0).random((1, *INPUTS[name]), np.float32)
            found[name] = OnnxNet(package, path.relative_to(PROJECT / package).as_posix())(noise)
    assert found.keys() == INPUTS.keys()
    return found


def record(file):
    np.savez(file, **outputs())


def compare(file):
    print(f"OpenCV {cv2.__version__} on {platform.machine()}")
    expected = np.load(file)
    for name, output in outputs().items():
        difference = abs(output - expected[name]).max() / abs(expected[name]).max()
        print(f"{name}: differs by {difference:.1e}")
        if not difference < TOLERANCE:
            sys.exit(f"{name} gives other answers here.")


if __name__ == "__main__":
    {"record": record, "compare": compare}[sys.argv[1]](sys.argv[2])
