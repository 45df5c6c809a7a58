"""The append-only journal: entries, their hash chain, the fold from entries to a sheet, and the files that hold it."""

from station.errors import NewerFormatError
from station.games.wording import describe_place
from station.journal.chain import ChainError, Link, check_chain, next_link
from station.journal.entries import (
    Attended,
    Attested,
    Changed,
    Closed,
    Deleted,
    Disputed,
    Entry,
    Filled,
    Inserted,
    Joined,
    Noted,
    Opened,
    Reassigned,
    Redone,
    Rejected,
    Rolled,
    Ruled,
    Source,
    Started,
    Undone,
    Voided,
    entry_as_json,
    entry_from_json,
)
from station.journal.journal import Journal
from station.journal.locking import AlreadyRunningError, lock
from station.journal.sheet import Sheet
from station.journal.summary import Listing, Outcome, Tally, outcomes, tallies
from station.journal.timeline import Counted, Item
from station.journal.wording import describe_item

__all__ = [
    "AlreadyRunningError",
    "Attended",
    "Attested",
    "ChainError",
    "Changed",
    "Closed",
    "Counted",
    "Deleted",
    "Disputed",
    "Entry",
    "Filled",
    "Inserted",
    "Item",
    "Joined",
    "Journal",
    "Link",
    "Listing",
    "NewerFormatError",
    "Noted",
    "Opened",
    "Outcome",
    "Reassigned",
    "Redone",
    "Rejected",
    "Rolled",
    "Ruled",
    "Sheet",
    "Source",
    "Started",
    "Tally",
    "Undone",
    "Voided",
    "check_chain",
    "describe_item",
    "describe_place",
    "entry_as_json",
    "entry_from_json",
    "lock",
    "next_link",
    "outcomes",
    "tallies",
]
