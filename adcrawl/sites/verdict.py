"""Say how a site's crawl went, and why."""

from adcrawl.sites.explorer import NEARLY_ALL
from adcrawl.sites.report import SETBACKS, Miss, Outcome, Report


def verdict_of(report: Report, vertical: str, browser_trouble: str) -> tuple[Outcome, str]:
    """`browser_trouble` is why its scripts cannot be run, if they cannot."""
    if report.seed_miss and not report.fetched:
        outcomes = {Miss.ROBOTS: Outcome.ROBOTS_DENIED, Miss.BLOCKED: Outcome.BLOCKED}
        return outcomes.get(report.seed_miss, Outcome.UNREACHABLE), report.failure
    if report.is_one_notice:
        return Outcome.UNREACHABLE, report.failure
    if report.failure or report.limit:
        return Outcome.PARTIAL, report.failure or report.limit
    found = report.details + report.hidden_details
    if not found:
        return _why_none(report, vertical, browser_trouble)
    if lost := [f"{report.lost[miss]} {miss}" for miss in SETBACKS if report.lost[miss]]:
        return Outcome.PARTIAL, f"of the links to items and results, {' and '.join(lost)}"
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
    if lost[Miss.ROBOTS] or misses[Miss.ROBOTS] >= report.fetched:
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
