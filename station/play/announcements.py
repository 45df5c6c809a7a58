"""What the station tells the table, on the screen and aloud."""

from dataclasses import dataclass

from hardware.signals import Cue
from station.games import Card, Fill, Match, Roll, Waiting
from station.play import wording
from vision.reading import FOULS, Reading

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


@dataclass(frozen=True, eq=False)
class Announcement:
    cue: Cue
    headline: str
    detail: str = ""
    speech: str = ""
    cheer: str = ""  # what there is to celebrate

    @property
    def in_a_line(self) -> str:
        return f"{self.headline}: {self.detail}" if self.detail else self.headline

    @property
    def urgent(self) -> bool:
        return self.cue in (Cue.ROLL_AGAIN, Cue.CHECK)

    @property
    def again(self) -> bool:
        return self.cue is Cue.ROLL_AGAIN


DIE_TOO_MANY = Announcement(
    Cue.CHECK,
    "A die too many",
    "The roll stands: call the referee if it is wrong",
    "There is a die too many. The roll stands.",
)


def ready(match: Match, news: str = "") -> Announcement:
    """Whose move it is."""
    if not (waiting := match.waiting):
        return Announcement(Cue.COUNTED, _result(match), news, _result(match))
    task = "to roll" if waiting.can_roll else f"to choose a {waiting.card.CHOICE_NAME}"
    detail = news or _purpose(waiting)
    return Announcement(Cue.READY, f"{waiting.player} {task}", detail, f"{waiting.player} {task}.")


def counted(before: Match, after: Match, move: Roll | Fill, note: str = "") -> Announcement:
    """A move that has just gone on the sheet, then who is next."""
    place = before.waiting
    assert place
    headline, detail, speech, cheer = place.card.commentary(move)
    turn_goes_on = after.waiting and after.waiting.player == move.player and after.waiting.roll > 1
    onward = "" if turn_goes_on else _onward(before, after)
    winner = after.winner if after.finished else after.games[place.game - 1].winner
    if winner and (after.finished or not before.game.finished):
        cheer = f"{winner} wins!"
    speech = " ".join(f"{speech} {onward}".split())
    return Announcement(Cue.COUNTED, headline, note or detail or onward, speech, cheer)


def standings(match: Match, number: int | None = None) -> str:
    """Everybody's total in that game or the latest, the leader first, and in a match the sums so far."""

    def ranked(totals: dict[str, int]) -> str:
        order = sorted(totals, key=lambda name: (name in match.withdrawn, -totals[name]))
        return " ".join(f"{name} {'left with' if name in match.withdrawn else 'has'} {totals[name]}." for name in order)

    number = number or len(match.games_begun)
    game = ranked(match.games[number - 1].play.totals(match.seating))
    return f"In game {number}: {game} In the match: {ranked(match.totals)}" if len(match.games_begun) > 1 else game


def roll_again(reading: Reading) -> Announcement:
    reason = wording.foul(reading)
    fouled = reading.missing + sum(die.status in FOULS for die in reading.dice)
    if len(reading.dice) + reading.missing <= 1:
        headline = "Roll again"
    else:
        headline = "Roll that die again" if fouled == 1 else f"Roll {fouled} dice again"
    return Announcement(Cue.ROLL_AGAIN, headline, reason, f"{reason}. {headline}.")


def one_roll_too_many(card: Card) -> tuple[Announcement, str]:
    """For a throw after a turn's last. Also gives the reason to put on record."""
    rolls = len(card.rolls)
    last, extra = (ORDINALS[rolls - 1], ORDINALS[rolls]) if rolls < len(ORDINALS) else ("last", "further")
    detail = f"The {last} stands: choose a {card.CHOICE_NAME}"
    speech = f"A {extra} roll does not count. The {last} stands."
    return Announcement(Cue.CHECK, f"No {extra} roll", detail, speech), f"A {extra} roll"


def _purpose(waiting: Waiting) -> str:
    if waiting.phase == "roll-off":
        return "Roll one die: the highest starts" if waiting.round == 1 else "Only those tied for highest roll again"
    return "" if waiting.phase == "play" else "A tie-breaker: these points are not added"


def _result(match: Match) -> str:
    return f"{match.winner} wins{' the match' if match.setup.games > 1 else ''}!" if match.winner else "Nobody is left"


def _onward(before: Match, after: Match) -> str:
    was, now = before.waiting, after.waiting
    if not now or not was:
        return _result(after)
    game = after.games[was.game - 1]
    news = ""
    if game.finished and not before.game.finished:
        news = f"{game.winner} wins game {was.game}. "
    elif was.phase == "roll-off" and now.phase == "play":
        return f"{now.player} starts."
    elif now.phase != "play" and (now.phase, now.round) != (was.phase, was.round):
        news = "A tie! "
    return f"{news}{now.player} to roll."
