"""Components that tests plug into a crawl."""

import os
import signal

from scrapy import signals
from scrapy.exceptions import DropItem
from scrapy.resolver import CachingThreadedResolver
from twisted.internet.defer import fail, succeed
from twisted.internet.error import DNSLookupError

from adcrawl.middlewares import robots


class LoopbackResolver(CachingThreadedResolver):
    def getHostByName(self, name, timeout=()):  # noqa: N802
        return succeed("127.0.0.1")


class FickleResolver(CachingThreadedResolver):
    """Knows no subdomain when first asked, and then says that it is on loopback."""

    asked = frozenset({"example.com"})

    def getHostByName(self, name, timeout=()):  # noqa: N802
        was_asked, self.asked = name in self.asked, self.asked ^ {name} | {"example.com"}
        return succeed("127.0.0.1") if was_asked else fail(DNSLookupError(name))


class ShortDays:
    def __init__(self):
        robots.LIFETIME = 0


class Poisoned:
    @classmethod
    def from_crawler(cls, crawler):
        crawler.signals.connect(cls.swallow, signals.response_received)
        return cls()

    @staticmethod
    def swallow(response):
        if response.body == b"poison":
            os.kill(os.getpid(), signal.SIGKILL)


class OnlyDetails:
    def process_item(self, item):
        if item["label"] != "detail":
            raise DropItem("not a detail page", log_level="DEBUG")
        return item | {"passes": item.get("passes", 0) + 1}
