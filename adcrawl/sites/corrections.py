"""Labels that a user has corrected wait in a folder, until the site's owner takes them in."""

import json
import time
from pathlib import Path

from adcrawl.store import SiteStore

LABELS = ("detail", "srp", "other")


def inbox(site_file: Path) -> Path:
    return site_file.with_suffix(".corrections")


def post(site_file: Path, key: str, label: str | None) -> Path:
    """None takes an earlier correction back."""
    inbox(site_file).mkdir(exist_ok=True)
    draft = inbox(site_file) / f"{time.time_ns()}.draft"
    draft.write_text(json.dumps([key, label]))
    return draft.rename(draft.with_suffix(".json"))


def waiting(site_file: Path) -> list[Path]:
    return sorted(inbox(site_file).glob("*.json"))


def take_in(site_file: Path, store: SiteStore) -> None:
    """The site is then due to be learned again."""
    for file in waiting(site_file):
        store.review.correct(*json.loads(file.read_text()))
        store.note(settled=None, edition=None)
        store.commit()
        file.unlink()
