"""The project's Scrapy settings. docs/settings.md describes those that users change."""

import gc
import os

from platformdirs import user_data_dir

from adcrawl import ROBOT_NAME, __version__

# Scrapy's cookie middleware would otherwise download the public suffix list.
os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")
# The matrices here are small: more threads would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Imports, and then each page, make thousands of objects, which would set the collector off often.
gc.set_threshold(50_000, 20, 20)

_CORES = os.cpu_count() or 1

BOT_NAME = ROBOT_NAME
SPIDER_MODULES = ["adcrawl.spiders"]
COMMANDS_MODULE = "adcrawl.commands"

ADC_STORE = os.environ.get("ADC_STORE") or user_data_dir("adcrawl", appauthor=False)
ADC_CONTACT = os.environ.get("ADC_CONTACT", "")
ADC_MODELS = os.environ.get("ADC_MODELS", "")
ADC_DECIDER = "blend"
ADC_FORM_BIAS = "precision"
ADC_ORDER = "learned"
ADC_BROWSER = True
ADC_ITEMS_ONLY = False
ADC_MAX_PAGES = 10_000
ADC_OPEN_SITES = 50
ADC_RESUME_HOURS = 12.0
ADC_REFRESH_PASSES = 30
ADC_STALENESS = 0.05
ADC_DUE_ONLY = False
ADC_MAX_PAUSE = 600.0
# The thesis' toolbox. While these are empty, none of it is loaded.
ADC_PRESET = ADC_LEARNER = ADC_CLUSTERER = ""
ADC_TEXT = ADC_ANALYSER = ADC_WEIGHTS = ADC_SELECTION = ADC_FEATURES = ""
ADC_CHECKPOINT_SECONDS = 30.0
ADC_TOPIC_ORDER = "best"
ADC_TOPIC_TUNNEL = 4
ADC_TOPIC_VECTORS = "skipgram"
ADC_TOPIC_WIDENING = 0.1
# Scrapyd fills the cores with jobs. One crawl process keeps no more than four workers busy.
ADC_WORKERS = 0 if "SCRAPY_PROJECT" in os.environ or _CORES < 2 else min(_CORES, 4)

USER_AGENT = f"{ROBOT_NAME}/{__version__}"
ROBOTSTXT_OBEY = True
ROBOTSTXT_USER_AGENT = ROBOT_NAME
DOWNLOAD_DELAY = 1.0
CONCURRENT_REQUESTS_PER_DOMAIN = 2
CONCURRENT_REQUESTS = 100
REACTOR_THREADPOOL_MAXSIZE = 20
# Asking for English would turn many a site's pages into redirects to a partial translation.
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml;q=0.9,*/*;q=0.5"}
REDIRECT_MAX_TIMES = 10

REMOTE_CONTROL_ENABLED = False
TELNETCONSOLE_ENABLED = False
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = 10 * 1024 * 1024
RESPONSE_MAX_ACTIVE_SIZE = 50_000_000
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_TIMEOUT = 30
DOWNLOAD_HANDLERS = dict.fromkeys(("data", "file", "ftp", "s3"))

WARN_ON_GENERATOR_RETURN_VALUE = False

FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {"csv": "adcrawl.exporters.SpreadsheetExporter"}
LOG_LEVEL = "WARNING"
LOG_LEVELS = {"scrapy.downloadermiddlewares.redirect": "ERROR"}  # it misses the referrer middleware
RETRY_GIVE_UP_LOG_LEVEL = "INFO"  # the summary counts them
