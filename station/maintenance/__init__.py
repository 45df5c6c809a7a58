"""Looking after a station: installing, checking, measuring, wiring and backing up."""
