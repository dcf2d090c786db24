"""The topic crawl (Ahmed): the pages and passages that are about some keywords."""
