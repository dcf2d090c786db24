"""What the spider hands to the ADC pipeline stage. Feeds get plain dicts, made from the store."""

from dataclasses import dataclass

from adcrawl.sites.site import Site
from adcrawl.sites.visits import Visit


@dataclass(frozen=True, repr=False)
class VisitItem:
    site: Site
    visit: Visit | None
    """None for a site that ends before its first request."""
    is_fetched: bool = False
    """It is from the network, not from the journal."""
