"""A module for each game whose odds are known."""
