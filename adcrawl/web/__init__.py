"""The local web app of ``scrapy serve``. It runs no script, so crawled text cannot become one."""
