"""What screens are built from. Nothing here knows of games or matches."""
