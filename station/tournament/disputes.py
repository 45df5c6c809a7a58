"""What a table's journal says about calls for the referee."""

from station.games import Fill, Roll
from station.games.wording import describe_move
from station.journal import Disputed, Filled, Link, Noted, Rejected, Rolled, Ruled, Sheet

MARK = "disputed-roll"  # a note that points an open dispute at another throw
MISTAKE, PROTEST = "Called by mistake", "Played on under protest"


def throws(sheet: Sheet) -> list[Link]:
    """Everything that can be disputed, oldest first: throws, whether they counted or not, and choices of box."""
    return [link for link in sheet.links if isinstance(link.entry, Rolled | Rejected | Filled)]


def call(sheet: Sheet, reason: str = "") -> Disputed:
    """The entry that stops play over the latest throw."""
    return Disputed(target=next((link.seq for link in reversed(throws(sheet))), None), reason=reason)


def mark(throw: int) -> Noted:
    return Noted(kind=MARK, data={"target": throw})


def describe_throw(sheet: Sheet, seq: int) -> str:
    """As it was first entered."""
    match sheet.entry(seq):
        case Rolled(player=player, dice=dice):
            return describe_move(sheet.match.setup.card, Roll(player, dice))
        case Filled(player=player, box=box):
            return describe_move(sheet.match.setup.card, Fill(player, box))
        case Rejected(player=player):
            return f"{player}'s throw that did not count"
    return f"entry {seq}"


def gist(link: Link) -> str:
    """What a link says, even one that is not a sound entry."""
    return " ".join(str(link.data[key]) for key in ("act", "type", "player", "dice", "box") if key in link.data)[:120]


def open_dispute(sheet: Sheet) -> int | None:
    """The number of the entry that stopped play."""
    return next(link.seq for link in reversed(sheet.links) if link.entry is sheet.dispute) if sheet.dispute else None


def disputed_throw(sheet: Sheet) -> int | None:
    """The throw that the open dispute is about."""
    return _marked(sheet, sheet.seq) if sheet.dispute else None


def throw_set_aside(sheet: Sheet) -> int | None:
    """The throw that was in question when the open dispute stopped play. Dropping the call would give a re-roll."""
    since = sheet.links[open_dispute(sheet) or sheet.seq :]
    return next((link.seq for link in since if isinstance(link.entry, Rejected)), None)


def protests(sheet: Sheet) -> list[int | None]:
    """The throws that the table disputed and then played on from, and that no referee has ruled on since."""
    waiting: list[int | None] = []
    for link in sheet.links:
        if isinstance(ruling := link.entry, Ruled):
            if ruling.by:
                waiting = [throw for throw in waiting if throw not in (ruling.target, None)]
            elif ruling.reason == PROTEST:
                waiting.append(_marked(sheet, link.seq))
    return list(dict.fromkeys(waiting))


def _marked(sheet: Sheet, before: int) -> int | None:
    known = {link.seq for link in throws(sheet)}
    for link in reversed(sheet.links[:before]):
        entry = link.entry
        if isinstance(entry, Disputed):
            return entry.target if entry.target in known else None
        if isinstance(entry, Noted) and entry.kind == MARK and type(target := entry.data.get("target")) is int:
            return target if target in known else None
    return None
