"""The line at the top of the screen: faults for as long as they last, and news for a moment."""

import logging

from station.ui.toolkit.shell import Banner

NEWS_S = 5.0
TURN_S = 4.0  # several faults take turns
log = logging.getLogger(__name__)


class Notices:
    def __init__(self) -> None:
        self.faults: dict[str, str] = {}
        self._news: Banner | None = None
        self._news_until: float | None = None
        self.latest = ""  # to be read out once, since faults that take turns would never stop talking

    def report(self, topic: str, fault: str) -> None:
        """Show a fault, and log it once. "" says that it is over."""
        if not fault:
            self.faults.pop(topic, None)
        elif fault != self.faults.get(topic):
            self.faults[topic] = self.latest = fault
            log.warning(fault)

    def tell(self, news: str, fault: bool = False) -> None:
        self._news, self._news_until, self.latest = Banner(news, fault), None, news

    def hush(self) -> None:
        self._news = None

    def banner(self, now: float) -> Banner | None:
        if self._news:
            self._news_until = self._news_until or now + NEWS_S
            if now < self._news_until:
                return self._news
            self._news = None
        faults = list(self.faults.values())
        return Banner(faults[int(now / TURN_S) % len(faults)], fault=True) if faults else None
