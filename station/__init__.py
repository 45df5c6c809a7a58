"""Rules, journal, play loop, display, web, tournaments and the command line."""
