"""Scrapy's stock spider: follow every link, and write each page's title."""

import sys
from pathlib import Path

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


class Stock(CrawlSpider):
    name = "stock"
    start_urls = Path(sys.argv[1]).read_text().split()
    rules = (Rule(LinkExtractor(), callback="parse_page", follow=True),)

    def parse_page(self, response):
        yield {"url": response.url, "title": response.xpath("//title/text()").get()}


process = AsyncCrawlerProcess(
    {
        "ROBOTSTXT_OBEY": True,
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "LOG_LEVEL": "WARNING",
        "DOWNLOAD_DELAY": 0,
        "CONCURRENT_REQUESTS": 32,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 32,  # the sites share a host
        "FEEDS": {"feed.jsonl": {"format": "jsonlines"}},
    }
)
process.crawl(Stock)
process.start()
