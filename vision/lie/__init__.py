"""The second stage: which face of each die is on top, and whether the die lies fair."""
