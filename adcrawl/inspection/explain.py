"""A finding, told to a person."""

from rich.console import Group
from rich.table import Table
from rich.text import Text

from adcrawl.extract import Value
from adcrawl.inspection.findings import Finding
from adcrawl.terminal import plain

_LABELS = {
    "detail": "a page of one item",
    "srp": "a list of items",
    "other": "no item and no list of the vertical",
}
_LINKS_SHOWN = 3
_TEXT_SHOWN = 100


def explain(finding: Finding) -> Group:
    verdict, opinion = finding.verdict, finding.seen.opinion
    source = "the site's own model" if verdict.labelled_by == "site_model" else "the general model"
    links = finding.detail_links
    more = [f"and {len(links) - _LINKS_SHOWN} more"] if len(links) > _LINKS_SHOWN else []
    facts = {
        "Title": [finding.title],
        "Label": [
            f"{verdict.label} ({_LABELS[verdict.label]}), {verdict.confidence:.0%} by {source}"
        ],
        "Relevant": ["yes" if finding.relevant else "no"],
        "Seen alone": [
            f"detail {opinion.detail:.0%}, result page {opinion.srp:.0%}; "
            f"fits {opinion.vertical or 'none of the verticals'}"
        ],
        "Recognised": [", ".join(finding.recognised)],
        "Link clusters": [
            f"{'items' if c.is_chosen else 'other'} {c.score:4.0%}  {c.links} x {c.name}"
            for c in finding.clusters
        ],
        "Detail links": links[:_LINKS_SHOWN] + more,
        "Next page": [finding.next_page or ""],
        "Forms": [", ".join(finding.forms)],
    }
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    for name, lines in facts.items():
        if any(lines):
            table.add_row(f"  {name}", Text("\n").join(map(plain, lines)))
    if finding.values:
        table.add_row("  Record", _record(finding.values))
    for name, drawn in finding.trees:
        path = (plain(line, "bold" if is_taken else "dim") for line, is_taken in drawn)
        table.add_row(f"  Tree: {name}", Text("\n").join(path))
    return Group(plain(finding.url, "bold"), table, Text())


def _record(values: dict[str, Value]) -> Text:
    lines = []
    for name, (value, origin) in values.items():
        parts = (
            [f"{label}: {text}" for label, text in value.items()] if isinstance(value, dict) else []
        )
        if isinstance(value, list):
            value = ", ".join(value) if name != "images" else f"{len(value)}, first {value[0]}"
        elif isinstance(value, float) and value.is_integer():
            value = int(value)
        shown = "" if parts else _cut(str(value))
        lines.append(plain(f"{name}: {shown}") + plain(f"  ({origin})", "dim"))
        lines += (plain(f"  {_cut(part)}") for part in parts)
    return Text("\n").join(lines)


def _cut(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _TEXT_SHOWN else f"{text[:_TEXT_SHOWN]}…"
