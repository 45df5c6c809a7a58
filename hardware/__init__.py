"""Devices behind small protocols, and the rendered table that stands in for them."""
