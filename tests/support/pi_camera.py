"""The real picamera2, imported over the stand-in libcamera, with plain memory for the kernel's DMA heap."""

import importlib.util
import os
import sys
from contextlib import contextmanager
from types import SimpleNamespace
from unittest import mock

import pytest
from support.programs import absent

# What picamera2 imports for previews, encoders and file formats, none of which the station uses.
UNUSED = ["av", "kms", "pykms", "pidng", "pidng.camdefs", "pidng.core", "piexif", "prctl", "simplejpeg"]


class MemoryHeap:
    def alloc(self, name, size):
        descriptor = os.memfd_create(name)
        os.ftruncate(descriptor, size)
        return SimpleNamespace(get=lambda: descriptor, isValid=lambda: True)

    def close(self):
        pass


@contextmanager
def pi_cameras():
    """Gives `plug(model, **quirks)`, which attaches a sensor and returns it."""
    if sys.platform != "linux" or not importlib.util.find_spec("picamera2"):
        absent("Linux, and: pip install --no-deps picamera2 videodev2")
    from support import libcamera

    sys.modules["libcamera"] = libcamera
    for name in UNUSED:
        sys.modules.setdefault(name, mock.MagicMock())
    from picamera2.allocators import dmaallocator

    dmaallocator.DmaHeap = MemoryHeap
    dmaallocator.fcntl = SimpleNamespace(ioctl=lambda *_: 0)

    def plug(model, **quirks):
        libcamera.MANAGER.cameras.append(libcamera.Camera(model, **quirks))
        return libcamera.MANAGER.cameras[-1]

    try:
        yield plug
    finally:
        for camera in libcamera.MANAGER.cameras:
            camera.may_stop.set()
        libcamera.MANAGER.cameras.clear()


def next_frame(camera, tries=200):
    """Reads through faults, as the station does."""
    for _ in range(tries):
        try:
            return camera.read()
        except OSError:
            continue
    pytest.fail("the camera never came back")


def next_fault(camera, frames=2000):
    with pytest.raises(OSError) as caught:
        for _ in range(frames):
            camera.read()
    return caught.value
