"""Everything that uses pygame: the loop, the application that it runs, the screens and their toolkit."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # or pygame greets on standard output, among the JSON
