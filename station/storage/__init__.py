"""The data folder, and the files in it that are not games: settings, taught dice and logs."""
