"""YARDzee's coach."""

from station.insights import coach

PART = coach
