"""Watches what the real SQLite library writes and syncs, by wrapping its default file layer (sqlite3_vfs)."""

import _sqlite3
import ctypes
from contextlib import contextmanager
from ctypes import CFUNCTYPE, POINTER, Structure, c_char_p, c_int, c_int64, c_void_p
from pathlib import Path

Write = CFUNCTYPE(c_int, c_void_p, c_void_p, c_int, c_int64)
Sync = CFUNCTYPE(c_int, c_void_p, c_int)
Open = CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p, c_int, c_void_p)


class Methods(Structure):
    _fields_ = (
        ("version", c_int),
        ("close_and_read", c_void_p * 2),
        ("write", c_void_p),
        ("truncate", c_void_p),
        ("sync", c_void_p),
        ("rest", c_void_p * 13),
    )


class FileLayer(Structure):
    _fields_ = (
        ("sizes", c_int * 3),
        ("next_name_and_data", c_void_p * 3),
        ("open", c_void_p),
        ("other_methods", c_void_p * 12),
        ("set_system_call", c_void_p),
        ("get_system_call", c_void_p),
    )


def file_layer():
    """None where Python's SQLite does not show its symbols."""
    try:
        find = ctypes.CDLL(getattr(_sqlite3, "__file__", None)).sqlite3_vfs_find
    except (OSError, AttributeError, TypeError):
        return None
    find.restype = POINTER(FileLayer)
    return find(None).contents


@contextmanager
def watching(name):
    """A growing list of "write" and "sync" for the file of this name. Open and close it inside the block."""
    layer, calls, alive = file_layer(), [], []
    real_open = layer.open

    def noted(kind, word, address):
        alive.append(kind(lambda *arguments: calls.append(word) or kind(address)(*arguments)))
        return ctypes.cast(alive[-1], c_void_p).value

    @Open
    def open_(vfs, path, file, flags, out):
        status = Open(real_open)(vfs, path, file, flags, out)
        if status == 0 and path and Path(c_char_p(path).value.decode()).name == name:
            pointer = c_void_p.from_address(file)
            alive.append(methods := Methods.from_buffer_copy(Methods.from_address(pointer.value)))
            methods.write, methods.sync = noted(Write, "write", methods.write), noted(Sync, "sync", methods.sync)
            pointer.value = ctypes.addressof(methods)
        return status

    layer.open = ctypes.cast(open_, c_void_p).value
    try:
        yield calls
    finally:
        layer.open = real_open
