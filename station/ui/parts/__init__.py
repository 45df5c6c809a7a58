"""Larger pieces that several screens share."""
