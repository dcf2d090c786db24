"""From a run's arguments to its jobs, one for each site, vertical and scope."""

import re
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from adcrawl.classify.judge import Brief, Judge, judge_of
from adcrawl.errors import InputError
from adcrawl.frontier.identity import authority_of, registered_domain, site_of, url_key
from adcrawl.frontier.scope import default_scope
from adcrawl.seeds import Seed, SeedList
from adcrawl.store.lines import Origin
from adcrawl.store.values import digest
from adcrawl.verticals import AUTO


@dataclass(frozen=True)
class Job:
    name: str
    """The site, or the seed's address if only a section of it is crawled."""
    site: str
    scope: str
    seeds: tuple[Seed, ...]
    judge: Judge = field(repr=False)
    path: Path

    @property
    def seed(self) -> Seed:
        """The first, whose options hold."""
        return self.seeds[0]

    @property
    def starts(self) -> list[tuple[str, ...]]:
        """For each seed, the addresses to try until one answers."""
        return list(dict.fromkeys(map(_guesses, self.seeds)))

    @cached_property
    def origin(self) -> Origin:
        brief, seed = self.judge.brief, self.seed
        is_file = (
            Path(brief.vertical).expanduser().is_file() and brief.vertical != self.judge.vertical
        )
        vertical = str(Path(brief.vertical).expanduser().absolute()) if is_file else brief.vertical
        return Origin(
            self.site, self.name, vertical, seed.ref, tuple(seed.exclude), brief.form_bias
        )


@dataclass(frozen=True)
class Plan:
    jobs: tuple[Job, ...]
    store: Path
    skipped: tuple[str, ...]

    @property
    def command(self) -> str:
        """The same for each run of the same jobs."""
        return digest(
            repr(sorted(job.path.relative_to(self.store).parts for job in self.jobs)).encode()
        )

    @property
    def record_columns(self) -> list[str]:
        return record_columns({job.judge.brief: job.judge for job in self.jobs}.values())


def record_columns(judges: Iterable[Judge]) -> list[str]:
    """All that their records could have."""
    columns = [
        column
        for judge in judges
        for ontology in judge.catalogue.ontologies
        if judge.vertical in (AUTO, ontology.name)
        for field in ontology.fields
        for column in field.columns
    ]
    return list(dict.fromkeys([*columns, "attributes"]))


def make_plan(seeds: SeedList, brief: Brief, store: Path) -> Plan:
    plan = _plan(seeds, brief, store)
    _check_writable(store)
    return plan


def paths_of(seeds: SeedList, brief: Brief, store: Path) -> set[Path]:
    return {job.path for job in _plan(seeds, brief, store).jobs}


def job_for(url: str, referrer: Job, store: Path) -> Job:
    """The site that a link from another leads to."""
    seed = Seed(url, is_bare=False, source=referrer.name, scope="site", ref=referrer.seed.ref)
    return _job(seed, referrer.judge, store)


def folder_name(site: str) -> str:
    return re.sub(r"[^\w.-]|^\.", "_", site)


def _plan(seeds: SeedList, brief: Brief, store: Path) -> Plan:
    judge_of(brief)
    found, skipped = seeds.seeds, list(seeds.skipped)
    jobs: dict[Path, Job] = {}
    for seed in found:
        try:
            judge = judge_of(brief._replace(vertical=seed.vertical or brief.vertical))
            job = _job(seed, judge, store)
        except InputError as error:
            skipped.append(f"{seed.source}: {error}")
            continue
        if first := jobs.get(job.path):
            if seed != first.seed:
                skipped.append(
                    f"{seed.source}: {job.name} keeps the options of {first.seed.source}"
                )
            job = replace(first, seeds=(*first.seeds, seed))
        jobs[job.path] = job
    if found and not jobs:
        raise InputError(skipped[-1])
    return Plan(tuple(jobs.values()), store, tuple(skipped))


def _job(seed: Seed, judge: Judge, store: Path) -> Job:
    site, scope = site_of(seed.url), seed.scope or default_scope(seed.url)
    name = site if scope == "site" else url_key(seed.url).rstrip("/")
    part = "site" if scope == "site" else f"section-{digest(name.encode())[:12]}"
    path = store / "adc" / folder_name(site) / f"{judge.vertical}.{part}.sqlite"
    return Job(name, site, scope, (seed,), judge, path)


def _guesses(seed: Seed) -> tuple[str, ...]:
    if not seed.is_bare:
        return (seed.url,)
    rest, host = seed.url.removeprefix("https://"), authority_of(seed.url)
    prefixes = ("", "www.") if registered_domain(host) == host else ("",)
    return tuple(
        f"{scheme}://{prefix}{rest}" for scheme in ("https", "http") for prefix in prefixes
    )


def _check_writable(store: Path) -> None:
    try:
        store.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=store).close()
    except OSError as error:
        raise InputError(f"cannot write to ADC_STORE ({store}): {error.strerror}") from None
