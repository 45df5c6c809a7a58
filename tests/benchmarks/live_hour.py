"""The whole station in real time, playing YARDzee from a Motion JPEG stream on loopback: its memory, and its idle load.

python tests/benchmarks/live_hour.py [MINUTES]

Another process plays a rendered film over and over, at 1280x720 and 20 frames a second, with a throw every nine
seconds. The rig is made from four of its throws. The screen is drawn at 800x480, unseen. The players take the first
answer and the first box that are offered. Afterwards the table is left alone. Each process imports only what it needs.
"""

import multiprocessing
import os
import sys
import tempfile
import threading
import time
from itertools import cycle, islice
from pathlib import Path

FPS, THROWS, PACE_S, IDLE_S = 20, 6, 9, 30
NOISY = 8  # frames of a still table, which are played round and round


def film(rig_file):
    """For each throw, its JPEGs. The last few are of the dice at rest."""
    import cv2
    import numpy as np

    from hardware.simulator import Scene
    from hardware.simulator.physics import Habits, PhysicsCamera
    from vision.table.survey import survey

    camera, throws, rests = PhysicsCamera(Scene.overhead(560, (1280, 720)), 1, Habits(FPS)), [], []
    for _ in range(THROWS):
        camera.player.roll("d6", 5)
        throws.append([])
        while camera.busy:
            throws[-1].append(cv2.imencode(".jpg", image := np.asarray(camera.read().image), [1, 80])[1].tobytes())
        rests.append(image)
    survey(rests[:4]).save(rig_file)
    return throws


def serve(rig_file, ports, playing):
    from http.server import BaseHTTPRequestHandler, HTTPServer

    throws = film(rig_file)

    def jpegs():
        for throw in cycle(throws):
            still = cycle(throw[-NOISY:])
            yield from throw
            yield from islice(still, max(0, PACE_S * FPS - len(throw)))
            while not playing.is_set():
                yield next(still)

    class Stream(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            start = time.monotonic()
            for number, jpeg in enumerate(jpegs()):
                time.sleep(max(0, start + number / FPS - time.monotonic()))
                head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
                self.wfile.write(head + jpeg + b"\r\n")

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Stream) as server:
        ports.put(server.server_port)
        server.serve_forever()


def memory():
    status = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    now, most = (int(status[key].split()[0]) * 1024 / 1e6 for key in ("VmRSS", "VmHWM"))
    return f"{now:.0f} MB, and at most {most:.0f} MB"


def attend(app):
    from station.journal import Filled, Opened
    from station.play import offers

    session = app.session
    if not session or session.match.finished:
        app.start(Opened(game="yardzee", players=("Red", "Blue"), roll_off=False))
    elif session.question:
        app.answer(offers.answers(session)[0])
    elif session.handover:
        app.do("next")
    elif not session.match.waiting.can_roll:
        app.write(Filled(box=next(iter(session.match.waiting.choices))))


def play(minutes, folder, port, playing):
    from station.cli import main  # noqa: F401  as the command loads it
    from station.journal import Journal
    from station.storage.settings import Settings
    from station.ui.launch import open_app, open_source
    from station.ui.loop import Loop
    from station.ui.toolkit.window import Window

    settings = Settings().changed({"sound.voice": False, "sound.beeps": False})
    source = open_source(f"http://127.0.0.1:{port}/video", folder / "given.json", settings, folder)
    with Journal(folder) as journal, open_app(journal, settings, source) as app:
        passes = Loop(app, Window(settings.display, (800, 480))).live(threading.Event())

        def run(seconds):
            """Gives the share of a core that was used."""
            start, used = time.monotonic(), time.process_time()
            while next(passes) < start + seconds:
                attend(app)
            return (time.process_time() - used) / seconds

        for sixth in range(1, 7):
            load = run(10 * minutes)
            print(
                f"{minutes * sixth / 6:.3g} minutes, {len(journal)} games: {load:.1%} of a core; {memory()}", flush=True
            )
        playing.clear()
        run(PACE_S + 5)
        print(f"while nothing moves: {run(min(IDLE_S, 60 * minutes)):.1%} of a core")
        assert app.feed.working, app.feed.trouble


if __name__ == "__main__":
    os.environ |= {"SDL_VIDEODRIVER": "dummy", "no_proxy": "127.0.0.1"}
    processes = multiprocessing.get_context("spawn")
    ports, playing = processes.Queue(), processes.Event()
    playing.set()
    with tempfile.TemporaryDirectory() as home:
        processes.Process(target=serve, args=(Path(home) / "given.json", ports, playing), daemon=True).start()
        play(float(sys.argv[1]) if sys.argv[1:] else 60, Path(home), ports.get(), playing)
