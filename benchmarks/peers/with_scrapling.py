"""Scrapling: follow every link, and write each page's title."""

import logging
import sys
from pathlib import Path

from scrapling.spiders import Spider


class Follower(Spider):
    name = "follower"
    start_urls = Path(sys.argv[1]).read_text().split()
    robots_txt_obey = True
    concurrent_requests = 32
    logging_level = logging.WARNING

    async def parse(self, response):
        yield {"url": response.url, "title": response.xpath("//title/text()").get()}
        for href in set(response.xpath("//a/@href").getall()):
            yield response.follow(href)


Follower().start().items.to_jsonl("feed.jsonl")
