"""The machine's fonts, split by family into those for training and those kept out of it."""

import re
import zlib
from functools import cache
from pathlib import Path

FOLDERS = (Path("/usr/share/fonts"), Path("/usr/local/share/fonts"))
# Families known to have plain lining digits. A die never bears hairline, script or old-style ones.
FAMILIES = (
    "Andika", "B612", "C059", "Cabin", "Caladea", "Cantarell", "Carlito", "Comfortaa", "ComicNeue", "DejaVuSans",
    "DejaVuSerif", "FreeMono", "FreeSans", "FreeSerif", "Jura", "Karla", "Lato", "LeagueSpartan", "LiberationMono",
    "LiberationSans", "LiberationSerif", "LinBiolinum_R", "LinLibertine_R", "NimbusMonoPS", "NimbusRoman", "NimbusSans",
    "OpenSans", "Oxygen", "P052", "Play", "Quicksand", "Roboto", "URWBookman", "URWGothic",
)  # fmt: skip
_UNLIKE_DICE = re.compile("thin|hair|light|tamil|italic|oblique|I\\.otf", re.IGNORECASE)


@cache
def fonts(unseen: bool) -> list[Path]:
    """About one family in five is `unseen`."""
    families = tuple(family for family in FAMILIES if (zlib.crc32(family.encode()) % 5 == 0) == unseen)
    files = sorted(path for folder in FOLDERS for path in folder.rglob("*.[ot]tf"))
    return [path for path in files if path.name.startswith(families) and not _UNLIKE_DICE.search(path.name)]
