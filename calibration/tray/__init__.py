"""A tray of any convex shape: its outline, traced by a small net, and where it has been moved to."""
