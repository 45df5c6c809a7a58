import struct

import cv2
import numpy as np
import pytest
from support.pins import Clock

from hardware.camera.container import is_cut_off
from hardware.camera.video import VideoCamera, VideoError


def film(path, codec):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), 10, (64, 48))
    noise = np.random.default_rng(0)
    for number in range(30):
        picture = noise.integers(0, 255, (48, 64, 3), np.uint8)
        picture[:24] = 8 * number
        writer.write(picture)
    writer.release()
    return path


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "mp4v"), ("né à.avi", "MJPG")])
def test_every_frame_comes_with_its_second(tmp_path, name, codec):
    frames = list(VideoCamera(film(tmp_path / name, codec)))
    assert [frame.t for frame in frames] == pytest.approx(np.arange(30) / 10)
    assert frames[20].image[:16].mean() == pytest.approx(160, abs=5)


def test_in_real_time_it_waits_when_early_and_drops_when_late(tmp_path):
    clock = Clock()
    camera = VideoCamera(film(tmp_path / "a.mp4", "mp4v"), True, clock, lambda s: setattr(clock, "now", clock.now + s))
    assert [camera.read().t for _ in range(3)] == pytest.approx([0, 0.1, 0.2])
    assert clock.now == pytest.approx(100.2)
    clock.now += 1.05
    assert camera.read().t == pytest.approx(1.2)


def edited(path, kind, offset, *numbers):
    """An MP4 with other 32-bit numbers in one of its boxes."""
    content = bytearray(path.read_bytes())
    struct.pack_into(f">{len(numbers)}i", content, content.rindex(kind) + 4 + offset, *numbers)
    path.write_bytes(content)
    return path


def test_a_video_that_was_trimmed_without_encoding_it_again_is_whole(tmp_path, caplog):
    path = edited(film(tmp_path / "a.mp4", "mp4v"), b"elst", 8, 2000, 10240)  # its edit list: 2 s, from 1 s on
    assert len(list(VideoCamera(path))) == 20 and "end after 2.0 of 3.0 s" in caplog.text


def test_a_video_whose_sound_outlasts_its_pictures_is_whole(tmp_path, caplog):
    path = film(tmp_path / "a.mkv", "MJPG")
    path.write_bytes(path.read_bytes().replace(struct.pack(">d", 3000), struct.pack(">d", 4000)))  # its duration
    assert len(list(VideoCamera(path))) == 30 and "end after 3.0 of 4.0 s" in caplog.text


@pytest.mark.parametrize(("cos", "sin", "turns"), [(0, 1, 1), (-1, 0, 2), (0, -1, 3)])
def test_a_phones_video_is_turned_as_it_says(tmp_path, cos, sin, turns):
    path = film(tmp_path / "a.mp4", "mp4v")
    level = VideoCamera(path).read().image
    edited(path, b"tkhd", 40, cos << 16, sin << 16, 0, -sin << 16, cos << 16)
    assert np.array_equal(VideoCamera(path).read().image, np.rot90(level, -turns))


@pytest.mark.parametrize(
    ("matrix", "shown"),
    [((-1, 0, 0, 0, 1), np.fliplr), ((1, 0, 0, 0, -1), np.flipud), ((0, 1, 0, 1, 0), cv2.transpose)],
    ids=["mirrored", "upside down", "mirrored and upright"],
)
def test_a_videos_mirror_flag_is_honoured(tmp_path, matrix, shown):
    path = film(tmp_path / "a.mp4", "mp4v")
    stored = VideoCamera(path).read().image
    edited(path, b"tkhd", 40, *(number << 16 for number in matrix))
    assert np.array_equal(VideoCamera(path).read().image, shown(stored))


@pytest.mark.parametrize(("shown_width", "turned", "shape"), [(96, False, (48, 96)), (96, True, (96, 48))])
def test_a_video_whose_pixels_are_not_square_has_the_shape_that_it_is_shown_at(tmp_path, shown_width, turned, shape):
    path = edited(film(tmp_path / "a.mp4", "mp4v"), b"tkhd", 76, shown_width << 16)
    if turned:
        edited(path, b"tkhd", 40, 0, 1 << 16, 0, -1 << 16, 0)
    assert VideoCamera(path).read().image.shape[:2] == shape


def test_an_mp4_with_its_index_in_front_is_known_to_be_cut_off(tmp_path):
    whole = b"\0\0\0\x0cftypisom" + b"\0\0\0\x08moov" + b"\0\0\0\x01mdat" + (116).to_bytes(8) + bytes(100)
    for content in (whole, whole + b"a phone's trailer", whole[:-1]):
        (tmp_path / "a.mp4").write_bytes(content)
        assert is_cut_off(tmp_path / "a.mp4") == (len(content) < len(whole))


@pytest.mark.parametrize("name", ["a.avi", "a.mkv"])
def test_a_cut_off_video_gives_what_it_has_and_then_says_so(tmp_path, name):
    path, seen = film(tmp_path / name, "MJPG"), []
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(VideoError, match=rf"{name}: the video is cut off or damaged after 1\.\d of 3\.0 s"):
        seen.extend(frame.t for frame in VideoCamera(path))
    assert len(seen) >= 10


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.mp4", b"", "is empty"),
        ("a.txt", b"game: yardzee\n" * 500, "not a video"),
        ("a.mp4", b"\0\0\0\x18ftypisom" + bytes(500), "its index is missing"),
        ("a.jpg", cv2.imencode(".jpg", np.zeros((8, 8, 3), np.uint8))[1].tobytes(), "a still picture"),
    ],
    ids=["empty", "text", "no index", "still"],
)
def test_what_is_no_video_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(VideoError, match=cause):
        VideoCamera(tmp_path / name)
