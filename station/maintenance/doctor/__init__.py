"""Checks each part of a station, and says what is wrong and how to mend it."""

from station.maintenance.doctor.checks import examine
from station.maintenance.doctor.finding import Finding
from station.maintenance.doctor.report import report_to_usb, write_report

__all__ = ["Finding", "examine", "report_to_usb", "write_report"]
