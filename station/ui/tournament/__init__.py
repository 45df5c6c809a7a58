"""The station's side of an event: its controller, menus and screens."""
