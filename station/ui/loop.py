"""The one loop. `play`, `replay` and `demo` differ only in where its frames and presses come from."""

import gc
import logging
import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from hardware.buttons import Button, Press
from hardware.camera import Adjustable, Frame
from hardware.system import Watchdog, give_back_memory, health, kiosk
from station.errors import explain
from station.fonts.fallback import runs
from station.games import GAMES, Match, Setup
from station.insights.parts import COACHES, ODDS, coach_of, odds_of
from station.play.announcements import Announcement
from station.play.announcer import Announcer
from station.play.just_roll import JustRoll
from station.play.observations import BoxInView, CameraNews, LiveView, ObservedThrow, OpenQuestion, Remark
from station.play.session import MatchSession
from station.ui.app import App
from station.ui.camera_watch import CameraWatch
from station.ui.narrator import Narrator
from station.ui.parts.celebration import Celebration
from station.ui.phones import Phones
from station.ui.screens.bottom import BottomScreen, bottom_screen
from station.ui.screens.home import leave_dialog
from station.ui.screens.settings import another_box, set_up_camera
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.inputs import Input, Quit, RepeatFilter, Sideways, Tap, Typed
from station.ui.toolkit.menu import Dialog
from station.ui.toolkit.shell import Banner, draw_screen
from station.ui.toolkit.window import Window

POLL_S = 0.012  # how long a key or a touch may wait to be noticed; buttons and the camera wake the loop at once
IDLE_POLL_S, IDLE_AFTER_S = 0.04, 5.0  # and once nothing has been drawn for so long
CHECKUP_S = 5.0
OTHER_BOX_S = 8.0  # a box that is out of sight for so long may have been changed for another
FROZEN = "The camera's picture seems frozen. If a hand over the dice does not show, check the camera."
log = logging.getLogger(__name__)


class Loop:
    def __init__(self, app: App, window: Window | None = None) -> None:
        self.app, self.window = app, window
        self.canvas: Canvas | None = None  # what is on the screen
        self.drawings = 0
        self._repeats, self._announcer, self._watchdog = RepeatFilter(), Announcer(app.devices), Watchdog()
        self._narrator, self._phones = Narrator(app.devices), Phones(app)
        self._camera_watch = CameraWatch(app)
        self._bottom: BottomScreen | None = None
        self._call: Announcement | None = None
        self._celebration: Celebration | None = None
        self._banner: Banner | None = None
        self._frame: Frame | None = None
        self._view: LiveView | None = None
        self._shown: object = None
        self._dirty = True
        self._now = self._checked_at = self._drawn_at = -math.inf
        self._box_lost_at = math.inf  # until the set-up has been offered for that
        self._set_up_offered = False
        self._warned: set[str] = set()
        self._collected_in: MatchSession | None = None

    def live(self, woken: threading.Event) -> Iterator[float]:
        """Play in real time until somebody quits, giving the time after each pass."""
        self.step(time.monotonic())
        self.app.feed.start(woken.set)
        self.app.jobs.run(partial(_warm_up, self.app.lineup.candidates()), lambda _: None)
        while self.app.running:
            woken.wait(POLL_S if self._now - self._drawn_at < IDLE_AFTER_S else IDLE_POLL_S)
            woken.clear()
            self.step(now := time.monotonic())
            self._repeats.took(now, time.monotonic())
            yield now

    def step(self, now: float, *inputs: Input) -> None:
        """Take in what has happened, then show it. Every entry is in the journal by the time anything is shown."""
        app, self._now = self.app, now
        self._watchdog.beat()
        self._follow_session()
        for event in (*inputs, *app.devices.poll(), *(self.window.poll() if self.window else ())):
            self._attempt(partial(self._handle, event))
        before = self._bottom
        self._dirty |= self._camera_watch.tick()
        self._take_frame()
        self._dirty |= self._phones.serve()
        while app.jobs.finished:
            self._attempt(app.jobs.finished.popleft())
        if app.simulated_player and app.session and app.simulated_player.due(app.session, app.feed.t):
            self._attempt(partial(app.simulated_player.play_on, app.session))
        self._dirty |= app.tournament.tick(app.session)
        self._check_up()
        self._follow_session()
        if before and self._bottom != before and not app.stack.covered:
            self._repeats.allows(Button.CONFIRM, now)  # a press that was meant for the last screen must not answer this
        ticked = None
        while (top := app.stack.top) is not ticked:  # one that closes may leave the next with nothing to do
            ticked = top
            self._dirty |= top.tick(now)
        self._tell()
        if self.window:
            self._show(self.window)
        self._dirty = False
        self._phones.publish()

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except (ValueError, OSError) as error:
            self.app.complain(explain(error))
        self._dirty = True
        self._follow_session()

    def _handle(self, event: Input) -> None:
        app, top = self.app, self.app.stack.top
        if isinstance(event, Press | Tap):
            self._celebration = None
            if app.settings.sound.by_ear:
                self._narrator.interrupt()
        match event:
            case Quit():
                app.stop()
            case Press(Button.MENU, held=True) if not top.wants_frames:
                app.stack.push(leave_dialog(app))
            case Press(button):
                key = top.keys().get(button)
                if (self._repeats.allows(button, self._now) or top.quick or (key and key.quick)) and key:
                    self._press(button)
            case Sideways(right):
                if meant := top.sideways(right):
                    self._handle(Press(meant))
            case Tap() if self.window and (self._repeats.allows(event, self._now) or top.quick):
                self._show(self.window)  # so that the tap lands on the screen as it now is
                if self.canvas and (action := self.canvas.action_at(event.across, event.down)):
                    action()
            case Typed(character):
                top.typed(character)
        if app.simulated_player and isinstance(event, Press | Tap | Typed):
            app.simulated_player.watched = True

    def _press(self, button: Button) -> None:
        stack = self.app.stack
        key = stack.top.keys().get(button)
        undoes = bool(key and not stack.covered and not key.goes_back)
        if (button is not Button.UNDO or self._repeats.allows_undo(undoes, self._now)) and key:
            key.action()

    def _take_frame(self) -> None:
        app, feed = self.app, self.app.feed
        frame = feed.frame
        if app.session and not app.session.stopped and app.setting_up:
            app.do("pause")  # test rolls and a die being taught are not play
        while feed.news:
            news = feed.news.popleft()
            if isinstance(news, BoxInView):
                app.notices.report("box", "" if news.seen else news.text)
                self._box_lost_at = math.inf if news.seen else self._now
            elif isinstance(news, CameraNews):
                app.notices.tell(news.text)
            elif app.session:
                self._attempt(partial(self._see, app.session, news))
            elif app.just_roll and not app.setting_up:
                self._attempt(partial(self._see, app.just_roll, news))
        if frame is None or frame is self._frame:
            return
        self._frame = frame
        if app.stack.top.wants_frames:
            self._set_up_offered = True
            self._attempt(partial(app.stack.top.frame, frame.image))
        elif not (self._set_up_offered or app.rig or app.simulated_player) and isinstance(feed.camera, Adjustable):
            self._set_up_offered = True
            self._attempt(partial(set_up_camera, app))

    def _see(self, session: MatchSession | JustRoll, sighting: ObservedThrow | OpenQuestion | Remark) -> None:
        before = session.announcement
        session.see(sighting)
        if (announcement := session.announcement) is not before and self.app.stack.covered:
            self.app.notices.tell(announcement.in_a_line, fault=announcement.urgent)

    def _follow_session(self) -> None:
        if (bottom := bottom_screen(self.app)) != self._bottom:
            self._bottom, self._dirty = bottom, True
            self.app.stack.rebase(bottom.screen(self.app))

    def _check_up(self) -> None:
        app, notices = self.app, self.app.notices
        trouble = app.feed.trouble
        notices.report("camera", self._camera_watch.fault)
        notices.report("frozen", FROZEN if app.feed.frozen and not trouble else "")
        notices.report("journal", app.journal.warning)
        notices.report("pictures", app.journal.evidence.warning)
        notices.report("recording", app.feed.recorder.fault if app.feed.recorder else "")
        notices.report("devices", " ".join(map(str, app.devices.faults)) if self.window else "")
        rigless = (app.session or app.just_roll) and app.feed.frame and app.camera and not (app.rig or trouble)
        notices.report(
            "no rig", "The camera is not set up, so fouls cannot be called. See Settings." if rigless else ""
        )
        if trouble or not (app.session or app.just_roll):
            notices.report("box", "")
            self._box_lost_at = math.inf
        if self._now - self._box_lost_at >= OTHER_BOX_S and app.camera and not app.stack.covered:
            self._box_lost_at, self._dirty = math.inf, True
            app.stack.push(another_box(app))
        if told := " ".join(app.journal.take_notices()):
            log.warning(told)
            app.stack.push(Dialog("About the stored games", told, icon="warning"))
        if self.window and self._now - self._checked_at >= CHECKUP_S:
            self._checked_at = self._now
            notices.report("health", " ".join(map(str, health())))
            app.journal.flush()
            self._free_memory()
            info = app.camera.info if isinstance(app.camera, Adjustable) else None
            for warning in set(info.warnings if info else ()) - self._warned:
                self._warned.add(warning)
                log.warning(warning)
                notices.tell(warning, fault=True)

    def _free_memory(self) -> None:
        """Screens refer to themselves, so only a full collection frees a game that was left, and its pictures."""
        if self.app.session is not self._collected_in:
            self._collected_in = self.app.session
            gc.collect()
        give_back_memory()

    def _tell(self) -> None:
        """Lights and sound, and what the screen shows besides its own picture."""
        app, session, settings = self.app, self.app.session, self.app.settings
        call = session.call if session else app.just_roll.announcement if app.just_roll else None
        if call is not self._call:
            cheer = call.cheer if call and settings.play.celebrate else ""
            self._call, self._celebration = call, Celebration(cheer, self._now) if cheer else None
        called = self._announcer.follow(call, not session or session.ready, settings.play.celebrate, self._now)
        banner = app.notices.banner(self._now) or (
            Banner(text) if (text := app.deleting or app.tournament.banner) else None
        )
        changed, self._banner = self._dirty or called or banner != self._banner, banner
        if changed and settings.sound.by_ear:
            self._narrator.follow(app.stack.top, app.notices.latest, called)

    def _show(self, window: Window) -> None:
        app, banner = self.app, self._banner
        top = app.stack.top
        window.options = app.settings.display
        confetti = self._celebration.frame(self._now) if self._celebration and not app.stack.covered else None
        showing = top, banner, app.feed.working, app.session and app.session.sheet.seq, confetti
        view, self._view = self._view, app.feed.view
        if self._dirty or showing != self._shown or not self.canvas:
            self.canvas, self._shown = window.canvas(), showing
            draw_screen(self.canvas, top, banner, self._press, keyboard=not (app.devices.buttons or kiosk()))
            if self._celebration and confetti is not None:
                self._celebration.draw(self.canvas, self._now)
        elif view is self._view or confetti is not None or not (self.canvas.live and self.canvas.live(self.canvas)):
            return
        window.show(self.canvas)
        self.drawings, self._drawn_at = self.drawings + 1, self._now


def _warm_up(names: Iterable[str] = ()) -> None:
    """Load what the first odds, the first hint and these names need, so that no press waits for it."""
    for name in names:
        runs(name, bold=True)
    for game in ODDS:
        odds_of(game).chances(Match.start(Setup(game, ("A", "B"))))
    for game in COACHES:
        card = GAMES[game]("A")
        coach_of(game).advise(card.roll((1,) * card.dice_due))
    gc.freeze()  # or a full collection walks every loaded module, in the middle of some press
