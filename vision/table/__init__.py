"""What is learned of one table under a fixed camera: at its set-up, and then in play."""
