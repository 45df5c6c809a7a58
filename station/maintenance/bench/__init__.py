"""Measures the reader on throws whose truth is known: simulated ones, or a labelled folder."""
