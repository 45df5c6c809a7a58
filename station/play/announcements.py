"""What the station tells the table, on the screen and aloud."""

from dataclasses import dataclass

from hardware.signals import Cue
from station.games import BOX_NAMES, Dice, Fill, Match, Roll, TwelvzUpCard, Waiting, YardzeeCard
from vision.reading import Reading

FOULS = {"cocked": "is not lying flat", "stacked": "is on top of another", "outside": "is outside the box"}


@dataclass(frozen=True, eq=False)
class Announcement:
    cue: Cue
    headline: str
    detail: str = ""
    speech: str = ""

    @property
    def in_a_line(self) -> str:
        return f"{self.headline}: {self.detail}" if self.detail else self.headline

    @property
    def urgent(self) -> bool:
        return self.cue in (Cue.ROLL_AGAIN, Cue.CHECK)

    @property
    def again(self) -> bool:
        return self.cue is Cue.ROLL_AGAIN


def spell(dice: Dice) -> str:
    return " ".join(map(str, dice))


def ready(match: Match, news: str = "") -> Announcement:
    """Whose move it is."""
    if not (waiting := match.waiting):
        return Announcement(Cue.COUNTED, _result(match), news, _result(match))
    task = "to roll" if waiting.can_roll else "to choose a box"
    detail = news or _purpose(waiting)
    return Announcement(Cue.READY, f"{waiting.player} {task}", detail, f"{waiting.player} {task}.")


def counted(before: Match, after: Match, move: Roll | Fill, note: str = "") -> Announcement:
    """A move that has just gone on the sheet, then who is next."""
    place = before.waiting
    assert place
    card = place.card.roll(move.dice) if isinstance(move, Roll) else place.card.fill(move.box)
    if isinstance(move, Fill):
        assert isinstance(card, YardzeeCard) and isinstance(place.card, YardzeeCard)
        turn = card.turns[-1]
        headline = f"{BOX_NAMES[turn.box]}: {turn.points}"
        bonuses = {"another YARDzee": turn.extra, "the top bonus": card.top_bonus - place.card.top_bonus}
        earned = " ".join(f"And {points} for {what}!" for what, points in bonuses.items() if points)
        detail, speech = (
            earned or f"{move.player} has {card.total}",
            f"{turn.points} in {BOX_NAMES[turn.box]}. {earned}",
        )
    elif isinstance(card, TwelvzUpCard):
        value, played = move.dice[0], card.written[-1]
        bonus = "Twelve! 12 bonus." if value == 12 else f"{value}."
        if played.second:
            headline, detail = f"{played.score} for {move.player}", played.explain()
            speech = f"{bonus} {'Round bonus. ' if played.bonuses[2] else ''}{played.score} for the round."
        else:
            needs = (
                "Any second roll makes 12 or more" if value >= 11 else f"{12 - value} or more wins the round's bonus"
            )
            headline, detail, speech = (
                f"{value} counted",
                f"12 for the twelve! {needs}" if value == 12 else needs,
                bonus,
            )
    elif isinstance(card, YardzeeCard):
        left = card.ROLLS - len(card.rolls)
        cheer = "YARDzee!" if len(set(move.dice)) == 1 else ""
        headline = cheer or f"Roll {len(card.rolls)} counted"
        detail = "Roll again, or choose a box" if left else "Choose a box"
        speech = f"{', '.join(map(str, sorted(move.dice)))}. {cheer} {'' if left else 'Choose a box.'}"
    else:
        headline, detail, speech = f"{move.dice[0]} for {move.player}", "", f"{move.dice[0]}."
    turn_goes_on = after.waiting and after.waiting.player == move.player and after.waiting.roll > 1
    onward = "" if turn_goes_on else _onward(before, after)
    return Announcement(Cue.COUNTED, headline, note or detail or onward, " ".join(f"{speech} {onward}".split()))


def roll_again(reading: Reading) -> Announcement:
    reason = foul_reason(reading)
    fouled = reading.missing + sum(die.status in FOULS for die in reading.dice)
    several = len(reading.dice) + reading.missing > 1
    headline = "Roll again" if not several else "Roll that die again" if fouled == 1 else f"Roll {fouled} dice again"
    return Announcement(Cue.ROLL_AGAIN, headline, reason, f"{reason}. {headline}.")


def foul_reason(reading: Reading) -> str:
    if note := reading.note.rstrip("."):
        return note[0].upper() + note[1:]
    return next((f"A die {FOULS[die.status]}" for die in reading.dice if die.status in FOULS), "A die left the box")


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
