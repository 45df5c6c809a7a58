"""A recording of play: a video, and beside it a log of each frame's time and of what people pressed.

The log is `VIDEO.jsonl`, one JSON object a line, in time order:

    {"format": "dice-station footage", "version": 1, "notes": {...}}
    {"frame": 0.0}                  the time of the video's next frame
    {"t": 1.25, "event": {...}}
"""

import json
import logging
import math
import os
import queue
import threading
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

import cv2

from hardware.camera.container import has_index
from hardware.camera.frame import Frame
from hardware.camera.video import VideoCamera, spare_of

FORMAT = "dice-station footage"
VERSION = 1
NOMINAL_FPS = 15  # for other players of the video; the log has the true times
MAX_LINE = 100_000
BACKLOG = 16
CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}  # Motion JPEG is several times larger
INDEXED_LAST = (".mp4", ".mov")  # and OpenCV gives FFmpeg no options, so it cannot write them in fragments
log = logging.getLogger(__name__)


class FootageError(ValueError):
    """Footage cannot be written or read. The message names the file and the cause."""


@dataclass(frozen=True)
class FootageEvent:
    t: float
    data: dict[str, Any]


def log_of(video: Path) -> Path:
    return video.with_name(f"{video.name}.jsonl")


class Recorder:
    """Saves the frames and events that it is given, in that order, on a thread of its own.

    It drops none, so that a replay sees what the station saw: if the disk is slow, `add_frame` waits. If writing fails,
    recording stops and `fault` says why, but nothing is raised, so play can go on.
    """

    def __init__(self, path: Path, notes: dict[str, Any]) -> None:
        if path.suffix.lower() not in CODECS:
            raise FootageError(f"{path}: footage is saved as {', '.join(CODECS)}")
        if any(each.exists() for each in (path, log_of(path), spare_of(path))):
            raise FootageError(f"{path}: there is a recording of that name already")
        self.path, self.fault = path, ""
        self._log = log_of(path).open("x", encoding="utf-8", buffering=1)
        self._write({"format": FORMAT, "version": VERSION, "notes": notes})
        self._files = [path, spare_of(path)] if path.suffix.lower() in INDEXED_LAST else [path]
        self._videos: list[cv2.VideoWriter] = []
        self._items = queue.Queue[Frame | FootageEvent | None](BACKLOG)
        self._thread = threading.Thread(target=self._run, name="recorder", daemon=True)
        self._thread.start()

    def add_frame(self, frame: Frame) -> None:
        self._put(frame)

    def add_event(self, t: float, data: dict[str, Any]) -> None:
        self._put(FootageEvent(t, data))

    def close(self) -> None:
        self._put(None)
        self._thread.join()

    def _put(self, item: Frame | FootageEvent | None) -> None:
        if self._thread.is_alive():
            self._items.put(item)

    def _run(self) -> None:
        for item in iter(self._items.get, None):
            try:
                if not self.fault:
                    self._save(item)
            except Exception as error:
                log.exception("recording stopped")
                self.fault = f"Recording to {self.path} stopped: {getattr(error, 'strerror', None) or error}"
        for video in self._videos:
            video.release()
        if len(self._videos) > 1:
            self._drop_spare()
        try:
            self._log.close()
        except OSError as error:
            self.fault = self.fault or f"Recording to {self.path} stopped: {error.strerror}"

    def _drop_spare(self) -> None:
        """Only once the video is whole and on the disk. A full one may have refused its index."""
        with suppress(OSError), self.path.open("r+b") as file:
            os.fsync(file.fileno())
            if has_index(self.path):
                spare_of(self.path).unlink()

    def _save(self, item: Frame | FootageEvent) -> None:
        if isinstance(item, FootageEvent):
            self._write({"t": item.t, "event": item.data})
            return
        if not self._videos:
            self._size = item.image.shape[1::-1]
            codec = cv2.VideoWriter.fourcc(*CODECS[self.path.suffix.lower()])
            names = (str(path.resolve()) for path in self._files)
            self._videos = [cv2.VideoWriter(name, cv2.CAP_FFMPEG, codec, NOMINAL_FPS, self._size) for name in names]
        if not all(video.isOpened() for video in self._videos):
            raise FootageError("the video cannot be written")
        if item.image.shape[1::-1] != self._size:
            raise FootageError("the camera's picture changed size")
        for video in self._videos:
            video.write(item.image)
        self._write({"frame": item.t})

    def _write(self, line: dict[str, Any]) -> None:
        self._log.write(json.dumps(line) + "\n")


class Footage:
    """A recording, or any plain video. Iterating gives its frames and events as they happened."""

    def __init__(self, path: Path) -> None:
        self.path, self._log = path, log_of(path)
        self.notes: dict[str, Any] = {}
        if self._log.exists():
            with self._open() as file:
                self.notes = self._header(next(self._lines(file), (1, {}))[1])
        with closing(VideoCamera(path)) as video:
            self.frame_count = video.frame_count  # 0 if the file does not say

    def __iter__(self) -> Iterator[Frame | FootageEvent]:
        if not self._log.exists():
            yield from VideoCamera(self.path)
            return
        with self._open() as file, closing(VideoCamera(self.path)) as video:
            for number, line in self._lines(file):
                if _is_time(line.get("frame")):
                    if not (frame := video.read()) and not video.frame_count:  # it was never closed
                        log.warning(
                            f"{self.path}: the recording was cut short at {line['frame']:.1f} s, as by a power cut"
                        )
                        return
                    if not frame:
                        raise FootageError(f"{self.path}: the video ends before line {number} of {self._log.name}")
                    yield Frame(frame.image, line["frame"])
                elif event := _event(line):
                    yield event
                elif "format" not in line:
                    raise FootageError(f"{self._log}: line {number}: neither a frame's time nor an event")

    def events(self) -> list[FootageEvent]:
        """All of them, without decoding the video."""
        if not self._log.exists():
            return []
        with self._open() as file:
            return [event for _, line in self._lines(file) if (event := _event(line))]

    def _open(self) -> TextIO:
        with self._log.open("rb") as file:
            return self._log.open(encoding=json.detect_encoding(file.read(4)), errors="replace")

    def _lines(self, file: TextIO) -> Iterator[tuple[int, dict[str, Any]]]:
        for number, text in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
            try:
                line = json.loads(text)
            except (ValueError, RecursionError):
                line = None
            if isinstance(line, dict):
                yield number, line
            elif len(text) == MAX_LINE:
                raise FootageError(f"{self._log}: line {number}: longer than the limit of {MAX_LINE:,} characters")
            elif text.strip() and text.endswith("\n"):  # a last line with no end was cut off as it was written
                raise FootageError(f"{self._log}: line {number}: damaged, or not a footage log")

    def _header(self, line: dict[str, Any]) -> dict[str, Any]:
        notes, version = line.get("notes"), line.get("version")
        if line.get("format") != FORMAT or not isinstance(notes, dict) or not isinstance(version, int):
            raise FootageError(f"{self._log}: line 1: damaged, or not a footage log")
        if version > VERSION:
            raise FootageError(f"{self._log}: it has version {version}, from a newer Dice Station; upgrade to read it")
        return notes


def _event(line: dict[str, Any]) -> FootageEvent | None:
    sound = _is_time(line.get("t")) and isinstance(line.get("event"), dict) and not _is_time(line.get("frame"))
    return FootageEvent(line["t"], line["event"]) if sound else None


def _is_time(value: Any) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)
