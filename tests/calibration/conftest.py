import pytest
from support.rigs import Scene

from calibration import calibrate


@pytest.fixture(scope="session")
def scene():
    return Scene.overhead(size=(800, 600), aside_mm=(20, -30))


@pytest.fixture(scope="session")
def empty(scene):
    return scene.photo()


@pytest.fixture(scope="session")
def rig(scene, empty):
    return calibrate(empty, fov_deg=scene.fov_deg)
