"""Crawlee: follow every link, and write each page's title."""

import asyncio
import sys
from pathlib import Path

from crawlee import ConcurrencySettings
from crawlee.crawlers import ParselCrawler
from crawlee.storage_clients import MemoryStorageClient


async def main():
    crawler = ParselCrawler(
        storage_client=MemoryStorageClient(),
        concurrency_settings=ConcurrencySettings(
            min_concurrency=32, desired_concurrency=32, max_concurrency=32
        ),
        respect_robots_txt_file=True,
        configure_logging=False,
    )

    @crawler.router.default_handler
    async def visit(context):
        title = context.selector.xpath("//title/text()").get()
        await context.push_data({"url": context.request.url, "title": title})
        await context.enqueue_links()

    await crawler.run(Path(sys.argv[1]).read_text().split())
    await crawler.export_data("feed.json")


asyncio.run(main())
