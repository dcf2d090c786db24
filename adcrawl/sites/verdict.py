"""Say how a site's crawl went, and why."""

from adcrawl.sites.explorer import NEARLY_ALL, Explorer
from adcrawl.sites.report import SETBACKS, STOPPED, Miss, Outcome, Report

WALL = 3
"""So many refusals of items or results are no slip of the site's."""


def judge(
    report: Report, explorer: Explorer, vertical: str, browser_trouble: str, *, is_done: bool
) -> None:
    """`browser_trouble` is why its scripts cannot be run, if they cannot."""
    report.stated, report.left = explorer.stated, explorer.frontier.traps.left
    too_deep, is_lead = explorer.frontier.too_deep, explorer.revisits.is_lead
    report.misses[Miss.TOO_DEEP] = len(too_deep)
    report.lost[Miss.TOO_DEEP] = sum(map(is_lead, too_deep))
    report.untried = sum(
        is_lead(it) or explorer.setbacks.is_closed for it in explorer.setbacks.left
    )
    report.buttons = len(explorer.buttons)
    report.moved_to = ", ".join(explorer.scope.moved_to)
    if report.failure:
        pass
    elif not report.fetched and is_done:
        report.failure = report.seed_failure or "its start page is excluded"
    elif report.is_one_notice:
        report.failure = "one page stands in for all; it may be under maintenance"
    elif not is_done:
        report.limit = STOPPED
        report.state = report.state if report.fetched else "not reached"
    elif explorer.has_more:
        report.limit = f"page budget of {explorer.budget} hit"
    if report.failure:
        report.state = "failed"
    report.verdict, report.cause = _verdict(report, vertical, browser_trouble)


def _verdict(report: Report, vertical: str, browser_trouble: str) -> tuple[Outcome, str]:
    if report.seed_miss and not report.fetched:
        outcomes = {Miss.ROBOTS: Outcome.ROBOTS_DENIED, Miss.BLOCKED: Outcome.BLOCKED}
        return outcomes.get(report.seed_miss, Outcome.UNREACHABLE), report.failure
    if report.is_one_notice:
        return Outcome.UNREACHABLE, report.failure
    if report.failure:
        return Outcome.PARTIAL, report.failure
    found, refusals = report.found, report.lost[Miss.BLOCKED]
    if report.ban:
        return Outcome.BLOCKED if report.misses[Miss.BLOCKED] else Outcome.PARTIAL, report.ban
    if found and refusals and (refusals >= WALL or report.fetched < report.srps):
        return Outcome.BLOCKED, f"it refuses robots {refusals} of its items and result pages"
    if report.limit:
        return Outcome.PARTIAL, report.limit
    if not found:
        return _why_none(report, vertical, browser_trouble)
    if lost := [f"{report.lost[miss]} {miss}" for miss in SETBACKS if report.lost[miss]]:
        return Outcome.PARTIAL, f"of the links to items and results, {' and '.join(lost)}"
    if report.untried:
        return Outcome.PARTIAL, f"after repeated failures, {report.untried} links were left"
    if report.item_shells:
        return (
            Outcome.PARTIAL,
            f"{report.item_shells} item pages need JavaScript; {browser_trouble}",
        )
    if report.stated and found < report.stated * NEARLY_ALL:
        return Outcome.PARTIAL, report.count
    if report.buttons and not report.stated:
        return Outcome.PARTIAL, "a list goes on only at the press of a button"
    if not report.details:
        return Outcome.ROBOTS_DENIED, "its detail pages are marked noindex"
    return Outcome.COMPLETE, ""


def _why_none(report: Report, vertical: str, browser_trouble: str) -> tuple[Outcome, str]:
    misses, lost = report.misses, report.lost
    if lost[Miss.BLOCKED] or misses[Miss.BLOCKED] >= report.fetched:
        return Outcome.BLOCKED, "the pages behind its start page refuse robots"
    if lost[Miss.ROBOTS] or (misses[Miss.ROBOTS] >= report.fetched and not lost[Miss.ERROR]):
        return Outcome.ROBOTS_DENIED, "robots.txt bars the pages that it links to"
    if report.other_vertical:
        return Outcome.NO_LISTINGS, f"it seems to list {report.other_vertical}, not {vertical}"
    if report.shells:
        return (
            Outcome.NEEDS_JAVASCRIPT,
            f"{report.shells} of its pages are filled in by scripts; {browser_trouble}",
        )
    if any(lost[miss] for miss in SETBACKS) or misses[Miss.ERROR] + misses[Miss.TOO_DEEP]:
        return Outcome.PARTIAL, "no item was found, but not every page could be fetched"
    if report.srps:
        return (
            Outcome.NO_LISTINGS,
            "result pages were found, but none of their links led to an item",
        )
    return Outcome.NO_LISTINGS, "no result page and no page of a single item was found"
