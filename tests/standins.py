"""Components that tests plug into a crawl."""

from scrapy.exceptions import DropItem
from scrapy.resolver import CachingThreadedResolver
from twisted.internet.defer import succeed


class LoopbackResolver(CachingThreadedResolver):
    def getHostByName(self, name, timeout=()):  # noqa: N802
        return succeed("127.0.0.1")


class OnlyDetails:
    def process_item(self, item):
        if item["label"] != "detail":
            raise DropItem("not a detail page", log_level="DEBUG")
        return item | {"passes": item.get("passes", 0) + 1}
