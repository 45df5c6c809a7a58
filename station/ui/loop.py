"""The one loop. `play`, `replay` and `demo` differ only in where its frames and presses come from."""

import gc
import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial

from hardware.buttons import Button, Press
from hardware.camera import Adjustable, Frame
from hardware.system import Watchdog, health
from station.errors import explain
from station.games import Match, Setup, YardzeeCard
from station.play.announcer import Announcer
from station.play.observations import BoxInView, Query, Remark, Seen, View
from station.play.session import Table
from station.ui.app import Station
from station.ui.screens.bottom import Front, front_of
from station.ui.screens.home import leave_dialog
from station.ui.screens.settings import set_up_camera
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.inputs import DrumGuard, Input, Quit, Tap, Typed
from station.ui.toolkit.menu import Dialog
from station.ui.toolkit.shell import Banner, draw_screen
from station.ui.toolkit.window import Window

POLL_S = 0.012  # how long a key or a touch may wait to be noticed; buttons and the camera wake the loop at once
CHECKUP_S = 5.0
log = logging.getLogger(__name__)


class Loop:
    def __init__(self, station: Station, window: Window | None = None) -> None:
        self.station, self.window = station, window
        self.canvas: Canvas | None = None  # what is on the screen
        self.drawings = 0
        self._guard, self._announcer, self._watchdog = DrumGuard(), Announcer(station.devices), Watchdog()
        self._front: Front | None = None
        self._frame: Frame | None = None
        self._view: View | None = None
        self._shown: object = None
        self._dirty = True
        self._now = self._checked_at = -math.inf
        self._set_up_offered = False
        self._warned: set[str] = set()

    def live(self, woken: threading.Event) -> Iterator[float]:
        """Play in real time until somebody quits, giving the time after each pass."""
        self.step(time.monotonic())
        self.station.feed.start(woken.set)
        self.station.work(_warm_up, lambda _: None)
        while self.station.running:
            woken.wait(POLL_S)
            woken.clear()
            self.step(now := time.monotonic())
            self._guard.took(now, time.monotonic())
            yield now

    def step(self, now: float, *inputs: Input) -> None:
        """Take in what has happened, then show it. Every entry is in the journal by the time anything is shown."""
        station, self._now = self.station, now
        self._watchdog.beat()
        self._follow_table()
        for event in (*inputs, *station.devices.poll(), *(self.window.poll() if self.window else ())):
            self._attempt(partial(self._handle, event))
        before = self._front
        self._take_frame()
        while station.inbox:
            self._attempt(station.inbox.popleft())
        if station.thrower and station.table and station.thrower.due(station.table, station.feed.t):
            self._attempt(partial(station.thrower.play_on, station.table))
        self._dirty |= station.steward.tick(station.table)
        self._check_up()
        self._follow_table()
        if before and self._front != before and not station.stack.covered:
            self._guard.allows(Button.CONFIRM, now)  # a press that was meant for the last screen must not answer this
        self._dirty |= station.stack.top.tick(now)
        self._announcer.follow(station.table, now)
        if self.window:
            self._show(self.window)

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except (ValueError, OSError) as error:
            self.station.complain(explain(error))
        self._dirty = True
        self._follow_table()

    def _handle(self, event: Input) -> None:
        station, top = self.station, self.station.stack.top
        match event:
            case Quit():
                station.stop()
            case Press(Button.MENU, held=True) if not top.wants_frames:
                station.stack.push(leave_dialog(station))
            case Press(button):
                if self._guard.allows(button, self._now) or top.quick:
                    station.stack.press(button)
            case Tap() if self.window and (self._guard.allows(event, self._now) or top.quick):
                self._show(self.window)  # so that the tap lands on the screen as it now is
                if self.canvas and (action := self.canvas.action_at(event.across, event.down)):
                    action()
            case Typed(character):
                top.typed(character)
        if station.thrower and isinstance(event, Press | Tap | Typed):
            station.thrower.watched = True

    def _take_frame(self) -> None:
        station, feed = self.station, self.station.feed
        frame = feed.frame
        if station.table and not station.table.stopped and any(screen.wants_frames for screen in station.stack.screens):
            station.do("pause")  # test rolls and a die being taught are not play
        while feed.news:
            news = feed.news.popleft()
            if isinstance(news, BoxInView):
                station.notices.report("box", "" if news.seen else news.text)
            elif station.table:
                self._attempt(partial(self._see, station.table, news))
        if frame is None or frame is self._frame:
            return
        self._frame = frame
        if station.stack.top.wants_frames:
            self._attempt(partial(station.stack.top.frame, frame.image))
        elif not (self._set_up_offered or station.rig or station.thrower) and isinstance(feed.camera, Adjustable):
            self._set_up_offered = True
            self._attempt(partial(set_up_camera, station))

    def _see(self, table: Table, sighting: Seen | Query | Remark) -> None:
        before = table.call
        table.see(sighting)
        if (call := table.call) is not before and self.station.stack.covered:
            self.station.notices.tell(call.in_a_line, fault=call.urgent)

    def _follow_table(self) -> None:
        if (front := front_of(self.station)) != self._front:
            self._front, self._dirty = front, True
            self.station.stack.rebase(front.screen(self.station))

    def _check_up(self) -> None:
        station, notices = self.station, self.station.notices
        trouble = station.feed.trouble
        notices.report("camera", trouble and f"{trouble} Enter the dice by button.")
        notices.report("journal", station.journal.warning)
        notices.report("pictures", station.journal.evidence.warning)
        notices.report("recording", station.feed.recorder.fault if station.feed.recorder else "")
        notices.report("devices", " ".join(map(str, station.devices.faults)) if self.window else "")
        rigless = station.table and station.feed.frame and station.camera and not (station.rig or trouble)
        notices.report(
            "no rig", "The camera is not set up, so fouls cannot be called. See Settings." if rigless else ""
        )
        if trouble or not station.table:
            notices.report("box", "")
        if told := " ".join(station.journal.take_notices()):
            log.warning(told)
            station.stack.push(Dialog("About the stored games", told, icon="warning"))
        if self.window and self._now - self._checked_at >= CHECKUP_S:
            self._checked_at = self._now
            notices.report("health", " ".join(map(str, health())))
            station.journal.flush()
            info = station.camera.info if isinstance(station.camera, Adjustable) else None
            for warning in set(info.warnings if info else ()) - self._warned:
                self._warned.add(warning)
                log.warning(warning)
                notices.tell(warning, fault=True)

    def _show(self, window: Window) -> None:
        station = self.station
        top = station.stack.top
        banner = station.notices.banner(self._now) or (Banner(text) if (text := station.steward.banner) else None)
        window.options = station.settings.display
        showing = top, banner, station.feed.working, station.table and station.table.sheet.seq
        view, self._view = self._view, station.feed.view
        if self._dirty or showing != self._shown or not self.canvas:
            self.canvas, self._shown, self._dirty = window.canvas(), showing, False
            draw_screen(self.canvas, top, banner, station.stack.press)
        elif view is self._view or not (self.canvas.live and self.canvas.live()):
            return
        window.show(self.canvas)
        self.drawings += 1


def _warm_up() -> None:
    """Load what the first odds and the first hint need, so that no press waits for it."""
    from station.insights import coach, odds

    odds.chances(Match.start(Setup("twelvz-up", ("A", "B"))))
    coach.advise(YardzeeCard("A").roll((1, 2, 3, 4, 6)))
    gc.freeze()  # or a full collection walks every loaded module, in the middle of some press
