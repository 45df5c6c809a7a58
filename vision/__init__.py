"""From a picture to a reading, and from readings over time to a throw."""
