"""The one loop: throws and presses go in; journal entries, screens, lights and speech come out."""
