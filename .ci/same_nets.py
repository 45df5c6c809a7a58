"""`record FILE` keeps what ONNX Runtime makes of seeded noise in each net. `compare FILE` holds OpenCV to that."""

import gzip
import platform
import sys
from pathlib import Path

import cv2
import numpy as np

PROJECT = Path(__file__).parents[1]
NETS = sorted(path for package in ("calibration", "vision") for path in (PROJECT / package).rglob("*.onnx.gz"))
SIDE = 128  # for a net that takes any size
TOLERANCE = 1e-3  # as a share of the net's largest output


def record(file):
    import onnxruntime

    arrays, rng = {}, np.random.default_rng(0)
    for path in NETS:
        session = onnxruntime.InferenceSession(gzip.decompress(path.read_bytes()))
        (wanted,) = session.get_inputs()
        given = rng.random([1, *(side if isinstance(side, int) else SIDE for side in wanted.shape[1:])], np.float32)
        arrays |= {f"{path.name} in": given, f"{path.name} out": session.run(None, {wanted.name: given})[0]}
    np.savez(file, **arrays)


def compare(file):
    print(f"OpenCV {cv2.__version__} on {platform.machine()}")
    arrays = np.load(file)
    assert NETS
    for path in NETS:
        net = cv2.dnn.readNetFromONNX(np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8))
        net.setInput(arrays[f"{path.name} in"])
        expected = arrays[f"{path.name} out"]
        difference = abs(net.forward() - expected).max() / abs(expected).max()
        print(f"{path.name}: differs by {difference:.1e}")
        if not difference < TOLERANCE:
            sys.exit(f"{path.name} gives other answers here.")


if __name__ == "__main__":
    {"record": record, "compare": compare}[sys.argv[1]](sys.argv[2])
