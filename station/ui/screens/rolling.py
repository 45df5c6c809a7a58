"""What every turn's screen does, and the screen for a turn with nothing to choose, such as a roll-off."""

from functools import cached_property, partial

from hardware.buttons import Button
from hardware.signals import Cue
from station.games import Roll
from station.games.wording import describe_place, rolls_in_words
from station.insights.parts import ODDS, odds_of
from station.journal import Redone, Rolled
from station.play import offers
from station.play.lying import Lying
from station.play.simulated_player import left_lying
from station.play.states import Handover
from station.ui.app import App
from station.ui.games import views_of
from station.ui.parts.evidence import Shot
from station.ui.parts.photo import close_in, photo
from station.ui.parts.scores import scoreboard, whose_turn
from station.ui.parts.table_dice import table_dice
from station.ui.screens import by_hand
from station.ui.screens.attendance import who_starts
from station.ui.screens.match_keys import match_keys
from station.ui.screens.match_screen import MatchScreen
from station.ui.screens.quick_fix import fix_tapped, fix_typed
from station.ui.screens.sheet import GameSheet
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Speech, in_words, sentences

CUES = {
    Cue.READY: ("play", theme.TEXT),
    Cue.COUNTED: ("confirm", theme.GOOD),
    Cue.ROLL_AGAIN: ("again", theme.WARN),
    Cue.CHECK: ("question", theme.ASK),
}
HOLD_S = 1.5  # a throw's picture stays this long at least, before the live one takes over


class TurnScreen(MatchScreen):
    """Made afresh after every move, so it need only know one state of the match."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        assert self.match.waiting
        self.waiting = self.match.waiting
        self.picker = by_hand.roll_picker(app, self.session, self.waiting.dice)

    @property
    def held_up(self) -> bool:
        return isinstance(self.session.state, Handover)

    @property
    def entering(self) -> bool:
        """Whether the dice are being entered by button, for want of a camera."""
        one_way = len(self.waiting.card.ways_on) == 1
        return one_way and not (self.app.feed.working or self.session.handover or self.waiting.choices)

    def sideways(self, right: bool) -> Button | None:
        return super().sideways(right != self.entering)

    @property
    def offered(self) -> bool:
        return offers.may_count_offer(self.session)

    def count_offer(self) -> None:
        self.app.write(Rolled(dice=self.session.offer))

    def keys(self) -> Keys:
        app, session = self.app, self.session
        if self.entering:
            return match_keys(self) | self.picker.keys()
        keys = match_keys(self) | {Button.UP: Bind("Sheet", self.show_sheet)}
        if main := self._main_key():
            keys[Button.CONFIRM] = main
        if session.sheet.would_redo and not session.in_event and not (session.owed and self.waiting.choices):
            keys[Button.DOWN] = Bind("Redo", partial(app.write, Redone()))
        elif offers.may_drop(session):
            keys[Button.DOWN] = Bind("Drop a throw" if session.backlog else "No throw", partial(app.do, "dismiss"))
        elif offers.may_choose_starter(session):
            keys[Button.DOWN] = Bind("Who starts?", lambda: self.open(who_starts(app)))
        elif offers.may_call_out(session, camera=not app.simulated_player):
            keys[Button.DOWN] = Bind("Went out", partial(app.do, "again"))
        return keys

    def speech(self) -> Speech:
        announcement, waiting, keys = self.session.announcement, self.waiting, self.keys()
        unsaid = sentences("" if announcement.speech else announcement.headline, announcement.detail)
        where = sentences(waiting.player, describe_place(waiting, self.match.setup.games), rolls_in_words(waiting))
        if self.entering:
            focus = self.picker.in_words
        else:
            unusual = self.session.handover or self.offered or self.session.owed or self.app.simulated_player
            focus = in_words(keys, Button.CONFIRM) if unusual or not self.app.feed.working else ""
        heading = sentences(unsaid if announcement.cue is Cue.READY else "", "Enter the roll" if self.entering else "")
        return Speech(heading, focus, where, in_words(keys))

    def typed(self, character: str) -> None:
        if self.entering:
            self.picker.typed(character)
        elif character == " " and self.app.simulated_player and self.waiting.can_roll and not self.session.handover:
            self.throw()
        elif character in "123456789":
            fix_typed(self.app, character)

    def throw(self) -> None:
        if not (hands := self.app.simulated_player):
            return
        session, card, match = self.session, self.waiting.card, self.match
        hands.automatic = False

        def throw(count: int) -> None:
            self.stack.clear()
            hands.throw(session, left_lying(card, count))

        if len(card.ways_on) > 1 and not session.owed:
            self.open(by_hand.how_many(card, throw, lambda: session.match is not match))
        else:
            hands.throw(session, left_lying(card, card.dice_due))

    def show_sheet(self) -> None:
        self.open(GameSheet(self.app))

    def draw_camera(self, canvas: Canvas, rect: Rect, drawn: object = None, small: bool = False) -> bool:
        """The latest throw with its dice marked, until the live picture has something new. False if that is `drawn`."""
        seen, view = self.session.seen, self.app.feed.view
        held = (
            seen
            if seen and (self.session.foul or self.session.backlog or not view or view.t < seen.t + HOLD_S)
            else None
        )
        if (shown := held or view) is drawn and drawn:
            return False
        blank = "Waiting for the camera" if self.app.feed.working else "No camera"
        if small:
            photo(canvas, rect, shown and shown.image)
        elif held and len(held.reading.dice) > 1 and not self.session.foul:
            Shot.of(held).draw(canvas, rect)
        elif held and held.image is not None:  # of a foul, it matters where the die lies
            close_in(canvas, rect, held.image, held.reading.dice)
        else:
            photo(canvas, rect, shown and shown.image, blank=blank)
        canvas.stage = rect
        canvas.live = partial(self.draw_camera, rect=rect, drawn=shown, small=small)
        return True

    def draw_announcement(self, canvas: Canvas, rect: Rect) -> None:
        announcement = self.session.announcement
        icon, colour = ("cross", theme.BAD) if announcement.setback else CUES[announcement.cue]
        widgets.callout(canvas, rect, icon, colour, announcement.headline, announcement.detail, announcement.urgent)

    def _main_key(self) -> Bind | None:
        app, session = self.app, self.session
        if session.handover:
            return Bind("Pass the turn", partial(app.do, "next"))
        if app.simulated_player:
            return Bind("Let me throw" if app.simulated_player.automatic else "Throw", self.throw)
        if not app.feed.working:
            return Bind("Enter the roll", lambda: self.open(by_hand.enter_roll(app, session)))
        if self.offered:
            return Bind("Count it anyway", self.count_offer)
        if offers.may_overrule(session):
            return Bind("Overrule", lambda: self.open(by_hand.overrule(app, session)))
        meant_otherwise = session.confirm_turns or (self.waiting.card.CHOICES and self.waiting.card.rolls)
        return None if meant_otherwise else Bind("Pause", partial(app.do, "pause"))  # as to pass the turn, or to bank


class Rolling(TurnScreen):
    def draw(self, canvas: Canvas, area: Rect) -> None:
        board, area = area.cut_right(max(250, area.w * 0.31), theme.GAP)
        scoreboard(canvas, board, self.match, self.seats, self.absences, self._chances if self._wants_odds else {})
        canvas.touch(board, self.show_sheet)
        heading, area = area.cut_top(68, 10)
        whose_turn(canvas, heading, self.match, self.waiting, self.seats[self.waiting.player], self.held_up)
        announcement, area = area.cut_bottom(76, 10)
        self.draw_announcement(canvas, announcement)
        if self._wants_odds and self._needs:
            line, area = area.cut_bottom(30, 6)
            canvas.panel(line, theme.GOLD, 8)
            canvas.text(self._needs, line.inset(10, 0), 19, theme.NIGHT, True, "centre")
        side, area = area.cut_left(150 if self.entering else area.w * 0.58, 10)
        self._draw_last_roll(canvas, side)
        canvas.stage = area
        if self.entering:
            self.picker.draw(canvas, area)
        else:
            self.draw_camera(canvas, area)

    @property
    def _wants_odds(self) -> bool:
        playing = self.waiting.phase != "roll-off" and len(self.match.players) > 1
        return playing and self.match.setup.game in ODDS and self.app.settings.play.odds

    @cached_property
    def _chances(self) -> dict[str, str]:
        odds = odds_of(self.match.setup.game)
        return {name: odds.percent(chance) for name, chance in odds.chances(self.match).items()}

    @cached_property
    def _needs(self) -> str | None:
        return odds_of(self.match.setup.game).needs(self.match)

    def _draw_last_roll(self, canvas: Canvas, rect: Rect) -> None:
        """The roll that was counted last, and what it did."""
        canvas.panel(rect, theme.PANEL)
        rect = rect.middle(rect.w - 20, min(rect.h - 14, 260))
        last, faces = self.session.last_roll, self.match.setup.card.FACES
        label, rect = rect.cut_top(24, 4)
        if not last or not isinstance(roll := last.item.move, Roll):
            canvas.text("No roll yet", label, 17, theme.MUTED, align="centre")
            widgets.die(canvas, rect.middle(110), faces, None)
            return
        widgets.player(canvas, label, self.seats[roll.player], roll.player, 17)
        if last.place.phase != "roll-off":
            rect = views_of(self.match.setup.game).under_last_roll(canvas, rect, last.place.card.roll(roll.dice))
        table_dice(canvas, rect, faces, Lying(roll.dice), partial(fix_tapped, self.app))
