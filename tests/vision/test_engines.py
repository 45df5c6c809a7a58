import os
import subprocess
import sys

import numpy as np
import pytest

from vision.nets import crops, engines

pytestmark = pytest.mark.skipif(engines.fastest is engines.in_opencv, reason="ONNX Runtime is not installed")

INPUTS = {
    "finder": (1, 3, 96, 128),
    "detector": (1, 4, 96, 128),
    "body": (3, 3, crops.BODY, crops.BODY),
    "lean": (3, 5, crops.LEAN, crops.LEAN),
    "glance": (3, 3, crops.FACE["d6"], crops.FACE["d6"]),
    "d6": (3, 3, crops.WIDE, crops.WIDE),
    "d12": (3, 3, crops.WIDE, crops.WIDE),
    "mirror": (3, 3, crops.WIDE, crops.WIDE),
}


@pytest.mark.parametrize("name", INPUTS)
def test_both_engines_give_the_same(name):
    batch = np.random.default_rng(0).standard_normal(INPUTS[name], np.float32)
    np.testing.assert_allclose(engines.in_onnx_runtime(name)(batch), engines.in_opencv(name)(batch), atol=0.01)


def test_onnx_runtime_keeps_no_device_id_or_reports(tmp_path):
    environment = {"HOME": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", "import vision.nets; vision.nets.Net('glance')"], env=environment, check=True)
    assert list(tmp_path.iterdir()) == []
