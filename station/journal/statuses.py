"""Why players are not at the table. A match knows only that they have gone, so an event notes the reason."""

from station.journal.entries import Noted
from station.journal.sheet import Sheet

KIND = "status"
GIVEN = ("no-show", "withdrawn", "disqualified", "replaced")
LEFT = "left"  # with no reason given


def status_note(name: str, status: str) -> Noted:
    return Noted(kind=KIND, data={"player": name, "status": status})


def statuses(sheet: Sheet) -> dict[str, str]:
    """Of those who are out, as far as an event has told."""
    if not sheet.match.withdrawn:
        return {}
    notes = (link.entry.data for link in sheet.links if isinstance(link.entry, Noted) and link.entry.kind == KIND)
    told = {str(note.get("player")): str(note.get("status")) for note in notes}
    return {name: why for name, why in told.items() if name in sheet.match.withdrawn and why in GIVEN}


def absences(sheet: Sheet) -> dict[str, str]:
    """A word or two for each player who is out, or has stepped out."""
    return dict.fromkeys(sheet.match.away, "stepped out") | dict.fromkeys(sheet.match.withdrawn, LEFT) | statuses(sheet)
