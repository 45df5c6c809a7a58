"""A sheet as a PDF: on a Pi's USB stick, or else kept under a name for people and opened."""

import re
import webbrowser
from functools import partial
from pathlib import Path

from hardware.disk import write_durably
from hardware.pins import pi_model
from hardware.screen import has_desktop
from hardware.stick import new_file_on_stick
from hardware.system import kiosk
from station.journal import Sheet
from station.journal.clock import local_date
from station.journal.erasure import SHEETS
from station.ui.app import App

MOST_LETTERS = 60  # a file's name has 255 bytes, and a letter takes up to four


def offer_pdf(app: App, sheet: Sheet) -> None:
    app.in_background(partial(save_sheet, sheet, app.journal.folder))


def save_sheet(sheet: Sheet, folder: Path) -> str:
    """Says where it went."""
    from station.exports import export

    pdf, no_stick = export(sheet, "pdf"), ""
    if kiosk() or pi_model():
        try:
            with new_file_on_stick(file_name(sheet), ".pdf") as target:
                write_durably(target, pdf)
            return f"Saved on the USB stick as {target.name}"
        except OSError as error:
            no_stick = f"{getattr(error, 'problem', error)} "
    # A deletion finds it by its folder's name.
    target = folder / SHEETS / f"{sheet.opened.game}-{sheet.id}" / f"{file_name(sheet)}.pdf"
    write_durably(target, pdf)
    if has_desktop() and not kiosk() and webbrowser.open(target.resolve().as_uri()):
        return f"{target.name} is opening, to print or send. It is kept in {target.parent}"
    return f"{no_stick}Saved as {target}"


def file_name(sheet: Sheet) -> str:
    """With nothing that some system forbids in one."""
    words = f"{sheet.match.setup.card.TITLE} {local_date(sheet.links[0].at)} {', '.join(sheet.match.seating)}"
    return " ".join(re.sub(r'[<>:"/\\|?*\[\]\x00-\x1f]', " ", words)[:MOST_LETTERS].split()).rstrip(",. ")
