"""All that is known of a site, in one SQLite file. The store is the truth; a feed is an export."""

from adcrawl.store.file import STORE_ERRORS
from adcrawl.store.site import SiteStore
from adcrawl.store.values import Fetched, Search

__all__ = ["STORE_ERRORS", "Fetched", "Search", "SiteStore"]
