"""Keep a crawl out of the network that it runs in."""

from contextlib import suppress
from functools import cache
from ipaddress import ip_address
from typing import Any

from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.error import DNSLookupError
from twisted.internet.interfaces import IHostnameResolver
from zope.interface import implementer


async def is_private(host: str) -> bool:
    """If it is not, then no later answer for the name leads to a private address either."""
    with suppress(ValueError):
        return _is_private(host.strip("[]"))
    guard = _guard()
    with suppress(DNSLookupError, UnicodeError):  # the download fails, or a proxy knows the name
        if _is_private(await maybe_deferred_to_future(guard.look_up(host))):
            return True
    guard.outsiders.add(host)
    return False


def _is_private(text: str) -> bool:
    address = ip_address(text)
    address = getattr(address, "ipv4_mapped", None) or address
    return not address.is_global or address.is_multicast


@implementer(IHostnameResolver)
class _Guard:
    """Stands before the reactor's resolver, which a connection asks again."""

    def __init__(self, reactor: Any) -> None:
        self._resolver, self.look_up = reactor.nameResolver, reactor.resolver.getHostByName
        self.outsiders: set[str] = set()

    def resolveHostName(self, receiver: Any, name: str, *args: Any, **kwargs: Any) -> Any:  # noqa: N802
        receiver = _PublicOnly(receiver) if name in self.outsiders else receiver
        return self._resolver.resolveHostName(receiver, name, *args, **kwargs)


class _PublicOnly:
    def __init__(self, receiver: Any) -> None:
        self._receiver = receiver

    def __getattr__(self, name: str) -> Any:
        return getattr(self._receiver, name)

    def addressResolved(self, address: Any) -> None:  # noqa: N802
        if not _is_private(address.host):
            self._receiver.addressResolved(address)


@cache
def _guard() -> _Guard:
    from twisted.internet import reactor  # importing it earlier would install the wrong one

    guard = _Guard(reactor)
    reactor.installNameResolver(guard)
    return guard
