"""The table of sites' reports."""

from typing import Any

from rich import box
from rich.table import Column, Table

from adcrawl.terminal import VERDICT_STYLES, plain


def report_table(reports: list[dict[str, Any]]) -> Table:
    table = Table(
        Column("Site", overflow="fold"),
        Column("Vertical"),
        Column("Verdict", no_wrap=True),
        Column("Found", justify="right"),
        Column("Requests", justify="right"),
        Column("Ended"),
        Column("Note", overflow="fold"),
        box=box.SIMPLE_HEAD,
    )
    for it in sorted(reports, key=lambda it: not it["flags"]):
        counts = (f"{it[name]:,}" if name in it else "" for name in ("found", "requests"))
        verdict = plain(it["verdict"], VERDICT_STYLES.get(it["verdict"], "red"))
        name, ended = (
            plain(it.get("name", it["site"])),
            it.get("ended_at", "")[:16].replace("T", " "),
        )
        flags = plain("".join(f"! {flag} " for flag in it["flags"]), "bold red")
        table.add_row(
            name, plain(it["vertical"]), verdict, *counts, ended, flags + plain(it["note"])
        )
    return table
