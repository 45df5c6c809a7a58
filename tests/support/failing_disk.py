"""A disk that fails under the real SQLite and under Python's own file calls.

SQLite lets a program replace the system calls of its Unix file layer, and Python reports its own to an audit hook.
"""

import ctypes
import errno
import os
import sys
from contextlib import contextmanager
from ctypes import CFUNCTYPE, c_char_p, c_int, c_int64, c_size_t, c_ssize_t, c_void_p
from functools import cache
from pathlib import Path

from support.sqlite_spy import file_layer

AVAILABLE = sys.platform == "linux" and file_layer() is not None
Open = CFUNCTYPE(c_int, c_char_p, c_int, c_int, use_errno=True)
Write = CFUNCTYPE(c_ssize_t, c_int, c_void_p, c_size_t, c_int64, use_errno=True)
Unlink = CFUNCTYPE(c_int, c_char_p, use_errno=True)
PYTHON_CALLS = {"os.rename": "rename", "os.remove": "remove", "os.mkdir": "create"}

_faults = []


@contextmanager
def failing(folder, fault):
    """Asks `fault(call, path)` before each change under the folder, and fails the call with the errno that it gives.

    The calls are "create", "open" (for writing), "write", "rename" and "remove". EIO leaves half of a write.
    """
    _intercept()
    _faults.append((str(folder), fault))
    try:
        yield
    finally:
        _faults.pop()


def read_only(call, path):
    return errno.EROFS


def full(call, path):
    return errno.ENOSPC if call == "write" else 0


def _refusal(call, path):
    path = os.fsdecode(path)
    return next((code for folder, fault in _faults if path.startswith(folder) and (code := fault(call, path))), 0)


def _opening(path, flags):
    if not flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT):
        return 0
    return _refusal("open" if Path(os.fsdecode(path)).exists() else "create", path)


def _audit(event, arguments):
    if not _faults or not arguments or not isinstance(arguments[0], str | bytes | Path):
        return
    path, code = arguments[0], 0
    if event == "open":
        code = _opening(path, arguments[2])
    elif event in PYTHON_CALLS and Path(os.fsdecode(path)).exists() != (event == "os.mkdir"):
        code = _refusal(PYTHON_CALLS[event], path)
    if code:
        raise OSError(code, os.strerror(code), os.fsdecode(path))


def _fail(code):
    ctypes.set_errno(code)
    return -1


@cache
def _intercept():
    """For good, since an audit hook cannot be removed. The result keeps the callbacks alive."""
    layer = file_layer()
    set_call = CFUNCTYPE(c_int, c_void_p, c_char_p, c_void_p)(layer.set_system_call)
    get_call = CFUNCTYPE(c_void_p, c_void_p, c_char_p)(layer.get_system_call)

    def real(name):
        return get_call(ctypes.addressof(layer), name)

    pwrite = b"pwrite64" if real(b"pwrite64") else b"pwrite"
    real_open, real_write, real_unlink = Open(real(b"open")), Write(real(pwrite)), Unlink(real(b"unlink"))

    @Open
    def open_(path, flags, mode):
        return _fail(code) if (code := _opening(path, flags)) else real_open(path, flags, mode)

    @Write
    def write(file, data, length, offset):
        if _faults and (code := _refusal("write", Path(f"/proc/self/fd/{file}").readlink())):
            if code == errno.EIO:
                real_write(file, data, length // 2, offset)
            return _fail(code)
        return real_write(file, data, length, offset)

    @Unlink
    def unlink(path):
        code = Path(os.fsdecode(path)).exists() and _refusal("remove", path)
        return _fail(code) if code else real_unlink(path)

    calls = {b"open": open_, pwrite: write, b"unlink": unlink}
    for name, call in calls.items():
        set_call(ctypes.addressof(layer), name, ctypes.cast(call, c_void_p))
    sys.addaudithook(_audit)
    return calls
