"""Everything that uses pygame: the loop, the application that it runs, the screens and their toolkit."""

import os
import sys

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # or pygame greets on standard output, among the JSON
sys.modules.setdefault("pkg_resources", None)  # type: ignore[arg-type]  # pygame needs none of its 0.1 s and 7 MB
