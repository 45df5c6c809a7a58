"""What a score pad cannot tell: the best move, the odds, whether a die is fair, and each player's history."""
