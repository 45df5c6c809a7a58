"""A throw as people must judge it: each die enlarged, beside the whole picture."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from station.journal import Admitted, Filled, Journal, Rolled, Sheet, ThrowEntry
from station.play.observations import ObservedThrow, stored_reading
from station.ui.parts.photo import close_up, photo
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect

if TYPE_CHECKING:
    from vision.reading import Array, SeenDie

MOST_ENLARGED = 11
GAP = 5


class Shot(NamedTuple):
    image: "Array | None"
    dice: "tuple[SeenDie, ...]" = ()
    blank: str = "No picture"  # why there is no image

    @classmethod
    def of(cls, seen: ObservedThrow) -> "Shot":
        return cls(seen.image, seen.reading.dice)

    @classmethod
    def stored(cls, journal: Journal, sheet: Sheet, seq: int, moment: int | None = None) -> "Shot":
        """An entry's picture, or one of the moments before it. A choice has that of the roll which it scored."""
        entry = sheet.entry(seq)
        if isinstance(entry, Admitted):
            entry = sheet.entry(entry.target)
        elif isinstance(entry, Filled):
            earlier = (link.entry for link in reversed(sheet.links[:seq]))
            entry = next((each for each in earlier if isinstance(each, Rolled) and each.player == entry.player), entry)
        if not isinstance(entry, ThrowEntry) or not entry.picture:
            return cls(None, blank="No picture was taken")
        jpeg = journal.evidence.get(sheet.id, entry.picture if moment is None else entry.moments[moment])
        dice = stored_reading(entry.reading).dice if moment is None else ()
        return cls(_decoded(jpeg) if jpeg else None, dice, "The picture has been pruned")

    def draw(self, canvas: Canvas, rect: Rect, chosen: int | None = None) -> None:
        """`chosen` is the position of a die to pick out."""
        visible = [(at, die) for at, die in enumerate(self.dice) if die.size][:MOST_ENLARGED]
        if self.image is None or not visible:
            photo(canvas, rect, self.image, blank=self.blank)
            return
        *tiles, whole = _layout(rect, len(visible))
        for tile, (at, die) in zip(tiles, visible, strict=True):
            close_up(canvas, tile, self.image, die, at == chosen)
        photo(canvas, whole, self.image, self.dice, tags=False)


def _layout(rect: Rect, dice: int) -> list[Rect]:
    """A square for each die, as large as can be, and last what is left for the whole picture."""
    if dice == 1:
        wide = rect.w > 1.4 * rect.h
        return list(
            rect.cut_left(min(rect.h, rect.w * 0.6), GAP) if wide else rect.cut_top(min(rect.w, rect.h * 0.62), GAP)
        )

    def grid(across: int) -> list[Rect]:
        rows = rect.rows(-(-(dice + 1) // across), GAP)
        return [cell for row in rows for cell in row.columns(across, GAP)]

    cells = max(map(grid, range(1, dice + 2)), key=lambda cells: min(cells[0].w, cells[0].h))
    return [*cells[:dice], cells[dice]._replace(w=rect.right - cells[dice].x)]


@lru_cache(maxsize=2)
def _decoded(jpeg: bytes) -> "Array | None":
    from station.play.pictures import decode  # which loads OpenCV

    return decode(jpeg)
