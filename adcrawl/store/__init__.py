"""All that is known of a site, in one SQLite file. The store is the truth; a feed is an export."""

from adcrawl.store.site import STORE_ERRORS, SiteStore
from adcrawl.store.values import Fetched, Search

__all__ = ["STORE_ERRORS", "Fetched", "Search", "SiteStore"]
