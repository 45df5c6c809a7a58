"""Games as plain text that a person can type: one turn a line."""

from station.records.reader import RecordError, parse_record, read_record
from station.records.writer import write_record

__all__ = ["RecordError", "parse_record", "read_record", "write_record"]
