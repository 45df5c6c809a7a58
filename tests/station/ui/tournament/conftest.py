from support.event import hall  # noqa: F401
