"""Keeps the rig in step with the camera, and brings up what a change of camera calls for."""

from functools import partial

from hardware.camera.phone import TURNED
from station.errors import explain
from station.storage.rigs import claim, rig_file
from station.ui.app import App
from station.ui.cameras import Cameras
from station.ui.screens.settings import choose_camera, set_up_camera
from station.ui.toolkit.menu import Dialog, MenuItem

RESHAPED = "The picture has another shape than at the set-up. Turn the camera back, or set up again."


class CameraWatch:
    def __init__(self, app: App) -> None:
        self._app = app
        self._identity = ""
        self._rig: object = None
        self._greeted = False
        self._told = ""  # what has changed about the picture, once that has been said

    @property
    def fault(self) -> str:
        """For the banner."""
        if self._app.stack.top.seeks_camera or (self._told and self._app.setting_up):
            return ""
        trouble = self._app.feed.trouble
        return self._told or (trouble and f"{trouble} Enter the dice by button.")

    def tick(self) -> bool:
        """True if it opened a screen."""
        app, top = self._app, self._app.stack.top
        if cameras := app.cameras:
            self._follow_identity(cameras)
            cameras.phone.fixed = bool(app.rig) and not app.setting_up
            self._greet(cameras)
        change = self._change()
        if change != self._told and not app.setting_up:
            self._told = change
            if change:
                app.stack.push(self._offer_set_up(change))
        return app.stack.top is not top

    def _follow_identity(self, cameras: Cameras) -> None:
        app, identity = self._app, cameras.identity
        if identity and identity != self._identity:
            was, app.rig_file = app.rig_file, rig_file(app.journal.folder, identity)
            if self._identity or (was != app.rig_file and not cameras.rig_given):
                self._load_rig()
            self._identity = identity
        if self._identity and app.rig is not self._rig:
            self._rig = app.rig
            claim(app.journal.folder, self._identity)

    def _load_rig(self) -> None:
        from calibration import Rig

        app, rig, fault = self._app, None, ""
        try:
            rig = Rig.load(app.rig_file) if app.rig_file.exists() else None
        except (OSError, ValueError) as error:
            fault = explain(error)
        app.take_rig(rig)
        app.notices.report("rig", fault)

    def _greet(self, cameras: Cameras) -> None:
        """A phone needs this start's code. A newcomer with no camera may not know that a phone will do."""
        app = self._app
        if self._greeted or not (cameras.server or app.feed.trouble or app.feed.frame):
            return
        self._greeted = True
        if app.setting_up:
            return
        if cameras.server:
            choose_camera(app, scan=True)
        elif app.feed.trouble and not (app.rig or app.session or len(app.journal)):
            set_up_camera(app)

    def _change(self) -> str:
        app = self._app
        if app.cameras and app.cameras.server and app.cameras.phone.turned:
            return " ".join(TURNED)
        frame = app.cameras.switch.camera.latest if app.cameras else app.feed.frame
        if app.camera and app.rig and frame:
            from calibration import RigError

            try:
                app.rig.check(frame.image)
            except RigError:
                return RESHAPED
        return ""

    def _offer_set_up(self, change: str) -> Dialog:
        wait = MenuItem("I will put it back", lambda: None, icon="undo")
        set_up = MenuItem("Set it up as it is now", partial(set_up_camera, self._app), icon="camera")
        dialog = Dialog("The dice cannot be read", change, wait, set_up, icon="warning")
        dialog.stale = lambda: self._change() != change
        return dialog
