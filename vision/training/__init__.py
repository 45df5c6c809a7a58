"""Makes the shipped weights from our own renders, and renders the throws that the benchmark reads."""
