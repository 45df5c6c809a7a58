"""The third stage: what each top face shows."""
