"""What a rig may be, and the error for one that is not."""

BOX_RANGE_MM = (50, 2000)
DIE_RANGE_MM = (4, 100)


class RigError(ValueError):
    """A rig cannot be made, read or used. The message gives the cause."""
