"""Throws and commands go in; journal entries, lights and speech come out. Nothing here draws."""
