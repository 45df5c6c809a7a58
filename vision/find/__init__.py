"""The first stage: where the dice are, and how each is turned."""
