"""The guided set-up and the teaching of a die, as screens worked by the five buttons.

buttons -> box and dice -> aim -> outline (or corners by hand) -> lens, if unknown -> test rolls -> score
"""

from station.setup.guide import set_up
from station.setup.host import Host
from station.setup.teaching import teach

__all__ = ["Host", "set_up", "teach"]
