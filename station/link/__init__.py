"""A station's side of an event: joining a desk, keeping it up to date, and obeying its referee."""

MEMBERSHIP_FILE = "membership.json"  # named here, so that a station can look for it without loading anything
