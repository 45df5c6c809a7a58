"""The loop's side of the phones: it shows them the table, and does what they ask as the buttons would."""

from collections.abc import Sequence
from typing import TypeVar

from station.games import GAMES, MAX_PLAYERS, RuleError
from station.games.moves import Attending
from station.games.setup import offered_games
from station.insights.parts import coach_of
from station.journal import Attended, Attested, Changed, Filled, Opened, Redone, Rolled, Sheet, Started, Stopped, Undone
from station.journal.entries import Edit
from station.play import offers
from station.play.commands import Verb
from station.play.fixes import admission, fixes_for
from station.play.just_roll import HANDFULS, JustRoll
from station.play.session import MatchSession
from station.play.uncounted import uncounted
from station.remote import views
from station.remote.remote import COUNT_IT, Deed, Json, NotOffered, Request, TooLate
from station.ui.app import App

ONLY_ASKING = ("hint", "preview")
VERBS: dict[Deed, Verb] = {
    "overrule": "overrule",
    "went-out": "again",
    "dismiss": "dismiss",
    "next": "next",
    "pause": "pause",
    "resume": "resume",
}
STATUSES: dict[Deed, Attending] = {"step-out": "away", "come-back": "playing", "withdraw": "withdrawn"}
T = TypeVar("T")


class Phones:
    def __init__(self, app: App) -> None:
        self.app, self.remote = app, app.remote
        self._state: object = None
        self._event_table = ""

    def serve(self) -> bool:
        """Carry out what is waiting. True if there was anything."""
        served = bool(self.remote.waiting)
        while self.remote.waiting:
            request, code, outcome = self.remote.waiting.popleft()
            if outcome.set_running_or_notify_cancel():
                try:
                    outcome.set_result(self._consider(request, code))
                except (ValueError, OSError) as refusal:
                    outcome.set_exception(refusal)
        return served

    def publish(self) -> None:
        app, session, rolling = self.app, self.app.session, self.app.just_roll
        was, self.remote.last_roll = (
            self.remote.last_roll,
            rolling.rolls[-1].as_json() if rolling and rolling.rolls else None,
        )
        if was and not rolling:
            self.remote.on_roll("over", {})
        while rolling and rolling.news:
            kind, roll = rolling.news.popleft()
            self.remote.on_roll(kind, roll.as_json())
        if session and session.in_event and session.sheet.id != self._event_table:
            self._event_table = session.sheet.id
            self.remote.shut_out()  # other players have sat down
        if not app.tournament.share:
            return
        play = session and (session.sheet, session.announcement, session.question, session.paused, session.frozen)
        around = app.setting_up, app.feed.working, app.settings, app.journal.people
        lineup = app.lineup.seated, app.lineup.game, app.lineup.starter
        state = play, rolling and rolling.announcement, around, lineup, app.tournament.next_step, self.remote.deeds
        if state != self._state:
            self._state = state
            playing = session or rolling
            self.remote.show(
                self._table(), session.sheet if session else None, playing.in_question if playing else None
            )

    def _table(self) -> Json:
        app = self.app
        if app.setting_up:
            return views.BUSY
        if app.session:
            return views.match(
                app.journal,
                app.lineup,
                app.session,
                app.feed.working,
                app.settings.play.hints,
                app.tournament.next_step,
            )
        if app.just_roll:
            return views.just_roll(app.just_roll)
        return views.lobby(app.journal, app.lineup, app.settings.play.house_rules)

    def _consider(self, request: Request, code: str) -> str:
        app = self.app
        self.publish()  # a throw or a press may have come first
        self.remote.check(code)
        if request.version != self.remote.shown.version:
            raise TooLate
        if not app.tournament.share or request.do not in self.remote.shown.table["can"]:
            raise NotOffered("a player cannot do that just now")
        if app.session and request.do in ONLY_ASKING:
            return self._answer(app.session, request)
        if request.do == "home":
            app.put_away()
        elif app.session:
            self._play(app.session, request)
        elif app.just_roll:
            self._roll(app.just_roll, request)
        else:
            self._prepare(request)
        self.remote.deeds += 1
        self.publish()
        return ""

    def _prepare(self, request: Request) -> None:
        app, lineup = self.app, self.app.lineup
        match request.do:
            case "seat" if len(lineup.seated) == MAX_PLAYERS:
                raise RuleError(f"all {MAX_PLAYERS} seats are taken")
            case "seat":
                lineup.seat(lineup.meet(request.name))
            case "unseat":
                lineup.unseat(request.name)
            case "use-game":
                lineup.game = _numbered(list(offered_games()), request)
            case "use-rules":
                card = GAMES[lineup.game[0]]
                rules = card.RULE_SETS.get(request.name, card.toggled(app.settings.play.house_rules, request.name))
                card.check_rules(rules)
                app.use_house_rules(card, rules)
            case "starts":
                lineup.starter = request.name
            case "start":
                game, games = _numbered(list(offered_games()), request)
                own = tuple(sorted(GAMES[game].own_rules(app.settings.play.house_rules)))
                app.start(Opened(game=game, players=lineup.seated, rules=own, games=games), lineup.starter)
            case "carry-on" if sheet := app.journal.unfinished(begun=True):
                app.take_up_stored(sheet.id)
                app.do("resume")
            case "just-roll":
                app.roll_freely()

    def _roll(self, table: JustRoll, request: Request) -> None:
        match request.do:
            case "roll":
                table.count(request.dice)
            case "use-dice":
                table.use(_numbered(HANDFULS, request))
            case "dismiss":
                table.dismiss()
            case "undo":
                table.undo()

    def _play(self, session: MatchSession, request: Request) -> None:
        app = self.app
        match request.do:
            case "roll":
                app.write(Rolled(dice=request.dice))
            case "choose":
                app.write(Filled(box=request.box))
            case "answer":
                answer = _numbered(offers.answers(session), request)
                app.answer(answer._replace(dice=request.dice) if answer.kind == "enter" else answer)
            case "stopped":
                app.write(Stopped(target=_numbered(offers.earlier_stops(session), request).item.seq))
            case "count-offer":
                app.write(Rolled(dice=session.offer))
            case "undo":
                app.write(Undone())
            case "redo":
                app.write(Redone())
            case "correct":
                effect = offers.effect_of(session.sheet, edit := _edit(session.sheet, request))
                app.write(edit)
                app.notices.tell(f"From a phone. {effect}")
            case "starts":
                app.write(Started(player=request.name))
            case "join":
                app.join(app.lineup.meet(request.name))
            case "step-out" | "come-back" if session.in_event and request.name in session.match.withdrawn:
                raise RuleError("only the referee brings back a player who has left")
            case "step-out" | "come-back" | "withdraw":
                app.write(Attended(player=request.name, status=STATUSES[request.do]))
            case "give-up":
                app.give_up()
            case "referee":
                app.tournament.call_referee(session)
            case "attest" if request.name not in session.match.players:
                raise RuleError("only a player attests the sheet")
            case "attest":
                app.write(Attested(by=request.name))
            case "rematch":
                app.rematch()
            case deed:
                app.do(VERBS[deed], request.dice if deed == "overrule" else ())

    def _answer(self, session: MatchSession, request: Request) -> str:
        if request.do == "preview":
            return offers.effect_of(session.sheet, _edit(session.sheet, request))
        waiting = session.match.waiting
        assert waiting
        return coach_of(session.match.setup.game).advise(waiting.card, tie_break=waiting.phase != "play").text


def _edit(sheet: Sheet, request: Request) -> Edit:
    if not request.fix:
        return Changed(target=request.number, dice=request.dice, box=request.box)
    if request.fix == COUNT_IT and any(throw.seq == request.number for throw in uncounted(sheet)):
        return admission(sheet, request.number, request.name, request.dice)
    offered = (fix for move in sheet.moves if move.item.seq == request.number for fix in fixes_for(sheet, move))
    if not (fix := next((fix for fix in offered if fix.label == request.fix), None)):
        raise RuleError("that correction is not offered there")
    return fix.given(request.dice, request.name)


def _numbered(things: Sequence[T], request: Request) -> T:
    if request.number >= len(things):
        raise RuleError(f"the table lists no number {request.number}")
    return things[request.number]
