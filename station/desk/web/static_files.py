"""A package's scripts, styles and pictures."""

import mimetypes

from starlette.staticfiles import StaticFiles

TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html"}


def static_files(package: str, html: bool = False) -> StaticFiles:
    """Windows's registry may call a script plain text, and a browser then refuses to run it."""
    for suffix, kind in TYPES.items():
        mimetypes.add_type(kind, suffix)
    return StaticFiles(packages=[(package, "static")], html=html)
