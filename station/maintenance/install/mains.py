"""A first guess at the mains frequency, which the camera needs in order to cancel flicker."""

from pathlib import Path

LOCALTIME = Path("/etc/localtime")
ZONES_AT_60 = ("America/", "US/", "Canada/", "Pacific/Honolulu", "Asia/Manila", "Asia/Seoul", "Asia/Taipei")
PLACES_AT_50 = {"Argentina", "Asuncion", "Barbados", "Jamaica", "La_Paz", "Montevideo", "Nuuk", "Santiago"}


def likely_mains_hz() -> int:
    """By the time zone that was chosen when the card was written."""
    zone = LOCALTIME.resolve().as_posix().rpartition("zoneinfo/")[2]
    return 60 if zone.startswith(ZONES_AT_60) and PLACES_AT_50.isdisjoint(zone.split("/")) else 50
