"""The store, for the commands that read it. One on S3 is read from a local mirror."""

from pathlib import Path

from scrapy.settings import BaseSettings

from adcrawl.configure import store_from
from adcrawl.errors import InputError
from adcrawl.fleet.shelf import Shelf, is_url
from adcrawl.terminal import without_login


def remote_shelf(settings: BaseSettings) -> Shelf | None:
    store = str(settings["ADC_STORE"])
    return Shelf(store) if is_url(store) else None


def readable_store(settings: BaseSettings) -> Path:
    if not (shelf := remote_shelf(settings)):
        return store_from(settings)
    try:
        shelf.update_mirror()
    except Exception as error:  # each file system has errors of its own
        raise InputError(f"cannot read {without_login(shelf.url)}: {error}") from None
    return shelf.mirror
