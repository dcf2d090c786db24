"""One site in a topic crawl: its requests, and its file."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from adcrawl.errors import InputError
from adcrawl.frontier.identity import url_key
from adcrawl.frontier.link import Link, Rank
from adcrawl.frontier.scope import Exclusions, Scope
from adcrawl.page.markup import robots_directives
from adcrawl.page.prose import Prose
from adcrawl.sites.answer import Answer
from adcrawl.sites.ownership import TAKEN, take_lock
from adcrawl.sites.plan import Job
from adcrawl.sites.report import Miss
from adcrawl.sites.setbacks import Setbacks
from adcrawl.sites.summary import is_wall
from adcrawl.sites.visits import BATCH
from adcrawl.store import STORE_ERRORS
from adcrawl.store.lines import Line, Origin
from adcrawl.store.topics import TopicStore
from adcrawl.store.values import digest
from adcrawl.topic.relevance import RELEVANT
from adcrawl.topic.study import Study
from adcrawl.topic.verdicts import judge_site
from adcrawl.topic.walk import Walk

MAX_KEYWORDS = 200


def read_keywords(text: str) -> list[str]:
    keywords = (" ".join(it.lower().split()).strip("\"'") for it in re.split(r"[,;\n，、]", text))
    found = list(dict.fromkeys(it for it in keywords if any(map(str.isalnum, it))))
    if not 0 < len(found) <= MAX_KEYWORDS:
        raise InputError(
            f"give 1 to {MAX_KEYWORDS} keywords, as in -a keywords='solar panel, inverter'"
        )
    return found


def topic_folder(store: Path, keywords: list[str]) -> Path:
    return store / "topic" / digest(repr(sorted(keywords)).encode())[:12]


def topic_files(store: Path) -> list[Path]:
    return sorted(store.glob("topic/*/*/*.sqlite"))


def stored_lines(path: Path) -> Iterator[Line]:
    """Raises one of STORE_ERRORS."""
    with closing(TopicStore(path)) as store:
        if fact := store.fact("origin"):
            origin = Origin(**fact)
            own = {"site": origin.site, "topic": origin.vertical, "ref": origin.ref}
            yield from (line | own for line in store.lines(Exclusions(origin.exclude), RELEVANT))


class TopicSite:
    def __init__(
        self,
        job: Job,
        study: Study,
        folder: Path,
        budget: int,
        *,
        named_hosts: frozenset[str] | None = None,
    ) -> None:
        """A site that has been roamed to gets the `named_hosts` of the one that led to it."""
        is_users = named_hosts is None
        self.job, self._study, self._left, self._is_users = job, study, budget, is_users
        self.path = folder / job.path.parent.name / job.path.name.partition(".")[2]
        scope = Scope([url for urls in job.starts for url in urls], job.scope, job.seed.exclude)
        scope.named_hosts = named_hosts or scope.named_hosts
        self.setbacks = Setbacks()
        self.walk = Walk(study, scope, [urls[0] for urls in job.starts], self.setbacks.holds)
        self._guesses = {url_key(urls[0]): list(urls[1:]) for urls in job.starts}
        self.fetched = self.in_flight = 0
        self.failure = self._since = ""
        self._dead: set[str] = set()
        self._barred: set[str] = set()
        self._has_setback = False
        self._resources = ExitStack()
        self._store: TopicStore | None = None

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except STORE_ERRORS as error:
            self.failure, self._store = f"cannot use {self.path}: {error}", None

    def open(self, now: str = "", earliest: str = "") -> None:
        """To crawl it, give the time, and the earliest at which a crawl that is resumed was
        stopped."""
        with self._guard():
            if not take_lock(self.path, self._resources):
                self.failure = TAKEN
                return
            self._store = store = self._resources.enter_context(closing(TopicStore(self.path)))
            if now:
                began, touched = store.fact("unfinished") or ("", "")
                self._since = began if touched >= earliest else now
                origin = self.job.origin._replace(vertical=", ".join(self._study.topic.keywords))
                store.note(origin=origin._asdict(), unfinished=[self._since, now])

    def close(self, *, is_finished: bool) -> None:
        with self._guard(), self._resources:
            if self._store:
                if is_finished:
                    self._store.note(unfinished=None)
                    self._drop_the_lost(self._store)
                self._store.commit()
        self._store = None

    def _drop_the_lost(self, store: TopicStore) -> None:
        """To lose more pages than were found is likelier an outage."""
        is_whole = self._left > 0 and not self._has_setback and not self.failure
        lost = store.fetched_before(self._since) if is_whole else self._dead
        store.drop(self._barred | (lost if len(lost) <= self.fetched else set()))

    def take(self, window: int) -> Iterator[tuple[Link, Prose | None]]:
        """Each link with its page, if the crawl that is resumed has that."""
        while (
            self._store
            and self.in_flight < min(window, self._left)
            and (link := self.walk.frontier.pop())
        ):
            page = None
            with self._guard():
                page = self._store.page(link.key, self._since)
            self.in_flight += 1
            yield link, page

    def receive(self, link: Link, answer: Answer, page: Prose | None) -> list[str]:
        """Gives the links to other sites that look relevant."""
        self.in_flight -= 1
        walk, miss = self.walk, answer.miss
        if page and is_wall(" ".join([page.title, *page.paragraphs]), len(page.links)):
            page, miss = None, Miss.BLOCKED
        self.setbacks.note(link, miss)
        if page is None:
            self._miss(link, miss, answer.why or "its start page turns robots away")
            return []
        self._left -= 1
        if page.refresh and url_key(page.refresh) != link.key:
            walk.frontier.add(page.refresh, link.depth, link.rank, link.parent)
            return []
        if link.rank is Rank.SEED:
            walk.scope.adopt(link.url, page.url)
        robots = set(page.robots).union(*map(robots_directives, answer.headers.robots))
        page = page._replace(
            robots=sorted(robots), links={} if "nofollow" in robots else page.links
        )
        if walk.is_copy(page):
            walk.frontier.settle(link, 0)
            return []
        self._keep(page, link.depth, answer.at)
        return walk.follow(link, page, is_users=self._is_users)

    def _miss(self, link: Link, miss: Miss | None, why: str) -> None:
        if miss is Miss.DEAD:
            self._dead.add(link.key)
        if miss is Miss.ROBOTS:
            self._barred.add(link.key)
        self._has_setback |= miss in (Miss.ERROR, Miss.BLOCKED) and link.rank is not Rank.SEED
        if miss is Miss.TOO_DEEP:
            self.walk.frontier.refuse(link)
        if miss in (Miss.ERROR, Miss.DEAD) and (guesses := self._guesses.get(link.key)):
            link.url = guesses.pop(0)
            self.walk.frontier.again(link)
            return
        if link.rank is Rank.SEED:
            self.failure = self.failure or why
        self.walk.frontier.settle(link, None)

    def _keep(self, page: Prose, depth: int, now: str) -> None:
        self.fetched += 1
        with self._guard():
            if self._store:
                self._store.put(url_key(page.url), page, depth, now)
                if not self.fetched % BATCH:
                    self._store.note(unfinished=[self._since, now])
                    self._store.commit()

    def lines(self) -> Iterator[Line]:
        """Judges its pages first."""
        if self.path.exists():
            self.open()
            with self._guard(), self._resources:
                if store := self._store:
                    for page, relevance, passages in judge_site(self._study, store.pages):
                        store.judge(url_key(page.url), relevance, passages)
                    store.commit()
            with self._guard():
                yield from stored_lines(self.path)
