"""A phone's browser as the camera: its page, and the server that takes its pictures."""
