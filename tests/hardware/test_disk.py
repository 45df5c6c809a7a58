import errno
import os

import pytest

from hardware.disk import write_durably


def test_the_content_is_synced_before_it_takes_the_name(tmp_path, monkeypatch):
    (path := tmp_path / "a").write_bytes(b"old")
    at_each_sync = []
    monkeypatch.setattr(os, "fsync", lambda _: at_each_sync.append(path.read_bytes()))
    write_durably(path, b"new")
    assert at_each_sync[0] == b"old" and path.read_bytes() == b"new"


def test_a_full_disk_leaves_the_old_file_and_names_it(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "a").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError) as caught:
        write_durably(path, b"new")
    assert caught.value.filename == str(path)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"old"
