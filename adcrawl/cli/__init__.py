"""Parts of the commands. They are apart, since Scrapy takes each module of those for one."""
