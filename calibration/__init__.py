"""Geometry: the rig, finding the box in a picture, and judging a set-up."""
