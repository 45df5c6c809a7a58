"""Two ways to run a shipped net. OpenCV is enough; ONNX Runtime, where it is installed, takes half the time."""

import gzip
import os
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from importlib.util import find_spec

import cv2
import numpy as np

from vision.reading import Array

Run = Callable[[Array], Array]


def in_opencv(name: str) -> Run:
    net = cv2.dnn.readNetFromONNX(np.frombuffer(_weights(name), np.uint8))

    def run(batch: Array) -> Array:
        net.setInput(batch)
        return np.array(net.forward())

    return run


@cache  # threads can share a session
def in_onnx_runtime(name: str) -> Run:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or it reports to its makers, from the import on
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # they keep memory for every size of picture
    session = onnxruntime.InferenceSession(_weights(name), options, ["CPUExecutionProvider"])
    return lambda batch: np.asarray(session.run(None, {"input": batch})[0])


def _weights(name: str) -> bytes:
    return gzip.decompress(files("vision").joinpath("weights", f"{name}.onnx.gz").read_bytes())


fastest = in_onnx_runtime if find_spec("onnxruntime") else in_opencv
