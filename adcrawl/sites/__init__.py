"""The crawl of a site from seed to report, with no network: Scrapy brings it the pages."""
