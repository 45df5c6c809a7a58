"""The screens. Each shows a part of the station, and turns buttons into requests to it."""
