"""The settings that depend on others, or that a user's own must not displace."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings

from adcrawl.browser import configure_browser, why_no_browser
from adcrawl.classify.judge import Brief
from adcrawl.classify.recipe import Recipe
from adcrawl.errors import InputError
from adcrawl.seeds import SeedList, fetch_seeds, read_seeds

# In the base dicts, these stay when `-s ITEM_PIPELINES=...` or the like is given.
_COMPONENTS: dict[str, dict[str, int | None]] = {
    "EXTENSIONS_BASE": {
        "scrapy.extensions.corestats.CoreStats": None,
        "scrapy.extensions.closespider.CloseSpider": None,
        "adcrawl.extensions.held.CoreStats": 0,
        "adcrawl.extensions.held.CloseSpider": 0,
    },
    "DOWNLOADER_MIDDLEWARES_BASE": {
        "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
        "adcrawl.middlewares.GateMiddleware": 100,
        "adcrawl.middlewares.PauseMiddleware": 555,  # sees a failure before it is retried
    },
    # The frontier and the gate do the work of these. A request has no true referrer, since it
    # comes from the frontier.
    "SPIDER_MIDDLEWARES_BASE": {
        "scrapy.spidermiddlewares.depth.DepthMiddleware": None,
        "scrapy.spidermiddlewares.httperror.HttpErrorMiddleware": None,
        "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware": None,
        "scrapy.spidermiddlewares.referer.RefererMiddleware": None,
        "scrapy.spidermiddlewares.start.StartSpiderMiddleware": None,
        "scrapy.spidermiddlewares.metacopy.MetaCopyDetectionMiddleware": None,
    },
}


A_CENTURY = 876_000
"""In hours; dates end not far beyond."""
_SITE_EXTENSIONS = {
    "adcrawl.extensions.delivery.Delivery": 0,
    "adcrawl.extensions.progress.Progress": 0,
}
# Scrapy imports these even when they are off, which takes a tenth of a second.
_SERVERS = {
    "REMOTE_CONTROL_ENABLED": "scrapy.extensions.remote_control.RemoteControl",
    "TELNETCONSOLE_ENABLED": "scrapy.extensions.telnet.TelnetConsole",
}


def brief_from(settings: BaseSettings, vertical: str) -> Brief:
    models = str(settings["ADC_MODELS"] or "")
    return Brief(
        vertical, models, settings["ADC_DECIDER"], settings["ADC_FORM_BIAS"], recipe_from(settings)
    )


def recipe_from(settings: BaseSettings) -> Recipe | None:
    given = {
        name: str(settings[f"ADC_{name.upper()}"] or "").strip().lower() for name in Recipe._fields
    }
    return Recipe.of({name: value for name, value in given.items() if value})


def seeds_from(settings: BaseSettings, arguments: Mapping[str, Any]) -> SeedList:
    url, agent = arguments.get("seeds_url"), settings["USER_AGENT"]
    if url and arguments.get("seeds"):
        raise InputError("give seeds or seeds_url, not both")
    if not url and not arguments.get("seeds"):
        raise InputError("no seeds: add -a seeds=example.com,example.org or -a seeds=FILE")
    found = fetch_seeds(url, agent) if url else read_seeds(arguments["seeds"])
    return found.shard(arguments["shard"]) if arguments.get("shard") else found


def resume_window(settings: BaseSettings) -> timedelta:
    return timedelta(hours=min(settings.getfloat("ADC_RESUME_HOURS"), A_CENTURY))


def store_from(settings: BaseSettings) -> Path:
    if "://" in str(settings["ADC_STORE"]):
        raise InputError("ADC_STORE is a URL, which only scrapy fleet can write to; give a folder")
    return Path(settings["ADC_STORE"]).expanduser().absolute()


def configure_fetching(settings: BaseSettings) -> None:
    _install(settings, "DOWNLOADER_MIDDLEWARES_BASE", "SPIDER_MIDDLEWARES_BASE")
    settings.set("SCHEDULER", "adcrawl.scheduler.Scheduler", "spider")
    if contact := " ".join(settings["ADC_CONTACT"].split()):
        settings.set("USER_AGENT", f"{settings['USER_AGENT']} (+{contact})", "spider")
        headers = {"From": contact.removeprefix("mailto:")} | settings.getdict(
            "DEFAULT_REQUEST_HEADERS"
        )
        settings.set("DEFAULT_REQUEST_HEADERS", headers, "cmdline")


def configure_crawl(settings: BaseSettings) -> None:
    _configure_feeding(settings, "adc", "adcrawl.pipelines.AdcPipeline")
    settings["EXTENSIONS_BASE"].update(_SITE_EXTENSIONS)
    if not why_no_browser(settings):
        configure_browser(settings)


def configure_topic_crawl(settings: BaseSettings) -> None:
    _configure_feeding(settings, "topic", "adcrawl.pipelines.topic.TopicPipeline")


def _configure_feeding(settings: BaseSettings, spider: str, stage: str) -> None:
    configure_fetching(settings)
    _install(settings, "EXTENSIONS_BASE")
    settings.set("ITEM_PIPELINES_BASE", {stage: -1}, "spider")
    for name, extension in _SERVERS.items():
        if not settings.getbool(name):
            settings["EXTENSIONS_BASE"][extension] = None
    settings.set("METAREFRESH_ENABLED", False, "spider")  # it would parse each page a second time
    settings.set("ITEM_PROCESSOR", "adcrawl.pipelines.ItemProcessor", "spider")
    settings.set("LOG_FORMATTER", "adcrawl.extensions.held.LogFormatter", "spider")
    if settings["LOG_FILE"]:  # as under Scrapyd, where the log is all that a user sees
        settings.set("LOG_LEVEL", "INFO", "spider")
    if not settings.getdict("FEEDS") and not settings["FEED_URI"]:
        feed = Path(f"{spider}-{datetime.now().astimezone():%Y%m%d-%H%M%S}.jsonl").absolute()
        feeds = {
            str(feed).replace("%", "%%"): {
                "format": "jsonlines",
                "mode": "append",
                "store_empty": False,
            }
        }
        settings.set("FEEDS", feeds, "cmdline")


def _install(settings: BaseSettings, *names: str) -> None:
    for name in names:
        settings.set(name, settings.getdict(name) | _COMPONENTS[name], "spider")
