"""The score sheets, drawn as the printed ones are."""
