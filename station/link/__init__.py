"""A station's client of the desk: joining it, keeping it up to date, and taking its orders. Nothing here draws."""

MEMBERSHIP_FILE = "membership.json"  # named here, so that a station can look for it without loading anything
