"""The odds in Twelvz Up."""

from station.insights import odds

PART = odds
