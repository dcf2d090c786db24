"""All that is known of a site, in one SQLite file. The store is the truth; a feed is an export."""

from adcrawl.store.site import Fetched, SiteStore, StoreError

__all__ = ["Fetched", "SiteStore", "StoreError"]
