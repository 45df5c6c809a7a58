"""The typeface of the display and the printed sheets."""

from importlib.resources import files
from pathlib import Path

REGULAR = Path(str(files(__name__) / "Lato-Regular.ttf"))
BOLD = Path(str(files(__name__) / "Lato-Bold.ttf"))
