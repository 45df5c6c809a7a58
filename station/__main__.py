"""Lets `python -m station` stand for `dice-station`."""

from station.cli import main

main()
