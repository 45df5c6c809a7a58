"""What lasts from event to event: the players, what each event came to, and seasons. No event's log holds it."""
