"""Keep a crawl out of the network that it runs in."""

from ipaddress import ip_address

from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.error import DNSLookupError


async def is_private(host: str) -> bool:
    """Scrapy's resolver caches its answer, so the connection goes to the address checked here."""
    from twisted.internet import reactor  # importing it earlier would install the wrong one

    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        try:
            address = ip_address(await maybe_deferred_to_future(reactor.resolve(host)))  # type: ignore[arg-type]
        except (DNSLookupError, UnicodeError):
            return False  # the download fails by itself, or a proxy knows the name
    return not (getattr(address, "ipv4_mapped", None) or address).is_global
