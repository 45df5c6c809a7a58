"""The guided set-up and the teaching of a die, as screens worked by the five buttons.

buttons, if there are any -> camera -> aim -> throws -> outline (corrected by hand, if need be)
"""

from station.ui.wizard.guide import set_up
from station.ui.wizard.host import WizardHost
from station.ui.wizard.teaching import teach

__all__ = ["WizardHost", "set_up", "teach"]
