"""The one error that devices raise."""


class DeviceFault(OSError):
    """What is wrong with a device and what to do about it, each a sentence fit for the screen."""

    def __init__(self, problem: str, fix: str) -> None:
        super().__init__(f"{problem} {fix}")
        self.problem = problem
        self.fix = fix
