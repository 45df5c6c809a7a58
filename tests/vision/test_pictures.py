import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from vision.pictures import load_picture

NOISE = np.random.default_rng(0).integers(0, 255, (60, 80, 3), np.uint8)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "bmp", "tiff"])
@pytest.mark.parametrize("mode", ["RGB", "L"])
def test_opens_the_usual_kinds_whatever_they_are_called(tmp_path, suffix, mode):
    Image.fromarray(NOISE).convert(mode).save(tmp_path / f"a.{suffix}")
    assert load_picture((tmp_path / f"a.{suffix}").rename(tmp_path / "dé 1.JPG")).shape == (60, 80, 3)


def test_turns_a_phone_photo_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(NOISE).save(tmp_path / "a.jpg", exif=exif)
    assert load_picture(tmp_path / "a.jpg").shape == (80, 60, 3)


@pytest.mark.parametrize("suffix", ["jpg", "png", "bmp"])
def test_refuses_a_file_that_is_cut_off(tmp_path, suffix):
    Image.fromarray(NOISE).save(path := tmp_path / f"a.{suffix}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(ValueError, match=rf"a\.{suffix}: the picture is cut off"):
        load_picture(path)


@pytest.mark.parametrize("side", [9_000, 60_000])
def test_refuses_a_huge_picture_from_its_header(tmp_path, side):
    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT"))
    with pytest.raises(ValueError, match="too large"):
        load_picture(tmp_path / "a.png")


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"Denise: 4 11", "not a picture")])
def test_refuses_what_is_not_a_picture(tmp_path, content, cause):
    (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        load_picture(tmp_path / "a.jpg")


def test_an_iphones_picture_is_named_with_what_to_do(tmp_path):
    (tmp_path / "photo.jpg").write_bytes(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic".ljust(200, b"\0"))
    with pytest.raises(ValueError, match=r"HEIC pictures cannot be read; save it as JPEG"):
        load_picture(tmp_path / "photo.jpg")
