"""Events over many tables: rosters, draws, stages, standings and rulings, with no web or display code."""
