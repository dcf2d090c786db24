"""``scrapy inspect``: saved pages, read with the same code as the crawl."""
