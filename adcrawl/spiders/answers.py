"""Between Scrapy's requests and responses, and the core's links and answers."""

from codecs import BOM_UTF8
from datetime import UTC, datetime
from functools import partial
from typing import Any

from scrapy.http import HtmlResponse, Response, TextResponse

from adcrawl.frontier.identity import site_of
from adcrawl.frontier.link import Kind, Link, Rank
from adcrawl.frontier.queue import Frontier
from adcrawl.frontier.scope import Scope
from adcrawl.frontier.sitemaps import MAX_SITEMAP_SIZE
from adcrawl.middlewares import explain, miss_of
from adcrawl.page.urls import resolve
from adcrawl.sites.answer import Answer
from adcrawl.sites.report import Miss
from adcrawl.store.lines import stamp
from adcrawl.store.values import Headers

NOT_MODIFIED = 304


def gate_meta(link: Link, scope: Scope, frontier: Frontier, delay: float | None) -> dict[str, Any]:
    return {
        "depth": link.depth,
        "download_slot": site_of(link.url),
        "adc_scope": scope.guest(link.url) if link.is_guest else scope,
        "adc_delay": None if link.is_guest else delay,
        "adc_seed": link.url if link.rank is Rank.SEED else None,
        "adc_claim": partial(frontier.claim, via=link),
    }


def request_options(link: Link, stored: Headers, meta: dict[str, Any]) -> dict[str, Any]:
    conditions = {"If-None-Match": stored.etag, "If-Modified-Since": stored.last_modified}
    headers = {name: it.encode("latin-1") for name, it in conditions.items() if it}
    options = {"meta": meta, "headers": headers}
    if link.body is not None:
        headers["Content-Type"] = b"application/x-www-form-urlencoded"
        return options | {"method": "POST", "body": link.body}
    if link.kind is Kind.DATA:
        headers["Accept"] = b"application/json, */*;q=0.5"
    elif link.kind is Kind.SITEMAP:
        meta["download_maxsize"] = MAX_SITEMAP_SIZE
    return options


def answer_of(response: Response, link: Link) -> Answer:
    answer = _begun(link)._replace(
        url=resolve(response.url, "") or link.url,
        sitemaps=tuple(response.meta.get("adc_sitemaps", ())) if link.rank is Rank.SEED else (),
    )
    if is_as_stored(response):
        return answer
    if response.status >= 300:
        why = f"its start page answers HTTP {response.status}"
        return answer._replace(miss=_miss_for(response), why=why)
    answer = answer._replace(headers=_headers(response))
    if link.kind is Kind.SITEMAP:
        return answer._replace(kind=Kind.SITEMAP, body=response.body)
    if link.rank is not Rank.SEED and isinstance(response, TextResponse) and _is_json(response):
        return answer._replace(kind=Kind.DATA, body=in_utf8(response))
    if not isinstance(response, HtmlResponse):
        return answer._replace(miss=Miss.NOT_HTML, why="its start page is not HTML")
    return answer._replace(body=in_utf8(response))


def _headers(response: Response) -> Headers:
    etag, modified, robots = (
        [it.decode("latin-1") for it in response.headers.getlist(name)]
        for name in ("ETag", "Last-Modified", "X-Robots-Tag")
    )
    return Headers("".join(etag[:1]), "".join(modified[:1]), tuple(robots))


def failure_of(error: BaseException, link: Link) -> Answer:
    return _begun(link)._replace(miss=miss_of(error), why=explain(error))


def is_as_stored(response: Response) -> bool:
    if response.status != NOT_MODIFIED or response.request is None:
        return False
    return any(name in response.request.headers for name in ("If-None-Match", "If-Modified-Since"))


def in_utf8(response: TextResponse) -> bytes:
    if response.encoding == "utf-8":
        return response.body.removeprefix(BOM_UTF8)
    return response.text.encode(errors="replace")


def _begun(link: Link) -> Answer:
    return Answer(link.url, stamp(datetime.now(UTC)), moved_to=link.moved_to)


def _miss_for(response: Response) -> Miss:
    if response.status in (404, 410):
        return Miss.DEAD
    is_challenge = (
        b"cf-mitigated" in response.headers or b"captcha" in response.body[:20_000].lower()
    )
    return Miss.BLOCKED if response.status in (401, 403, 429) or is_challenge else Miss.ERROR


def _is_json(response: Response) -> bool:
    return response.body[:20].lstrip()[:1] in (b"{", b"[")
