"""A module for each game that has a coach."""
