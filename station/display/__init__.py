"""The display: a small drawing toolkit (theme, canvas, widgets, screen, menu) and the screens built on it."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # or pygame greets on standard output, among the JSON
