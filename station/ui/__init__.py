"""Everything that uses pygame: the loop, the application that it runs, the screens and their toolkit."""

import importlib
import os
import sys

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # or pygame greets on standard output, among the JSON
if "pkg_resources" not in sys.modules:  # hidden from pygame alone, which needs none of its 0.1 s and 7 MB
    sys.modules["pkg_resources"] = None  # type: ignore[assignment]
    importlib.import_module("pygame")
    del sys.modules["pkg_resources"]
