import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from adcrawl.classify.judge import Brief, Judge
from adcrawl.demo.server import serve

ROOT = Path(__file__).parent.parent
settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=80)
settings.load_profile("quick")


@dataclass
class Run:
    status: int
    output: str
    lines: list

    def paths(self, label=None):
        return {
            "/" + line["url"].split("/", 3)[3]
            for line in self.lines
            if label in (None, line.get("label"))
        }

    def changes(self):
        """Of the items."""
        items = (it for it in self.lines if it["record"] and it["change"] != "same")
        return {"/" + it["url"].split("/", 3)[3]: it["change"] for it in items}

    def line(self, path):
        (line,) = (line for line in self.lines if "/" + line["url"].split("/", 3)[3] == path)
        return line


class Adcrawl:
    """Runs the product's commands as a user would, in a folder of their own."""

    def __init__(self, folder):
        self.folder, self.feed = folder, folder / "feed.jsonl"
        self.store = folder / "store"
        self.env = os.environ | {"PYTHONPATH": f"{ROOT}{os.pathsep}{ROOT / 'tests'}"}
        self.env["ADC_STORE"] = str(self.store)

    def start(self, *words, **options):
        return subprocess.Popen(
            [sys.executable, "-m", "adcrawl", *map(str, words)],
            cwd=self.folder,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **options,
        )

    def wait(self, process):
        try:
            output, _ = process.communicate(timeout=120)
        finally:
            process.kill()
        text = self.feed.read_text("utf-8") if self.feed.exists() else ""
        return Run(process.returncode, output, [json.loads(x) for x in text.split("\n") if x])

    def run(self, *words):
        return self.wait(self.start(*words))

    def start_crawl(self, seeds, vertical="real_estate", **settings):
        settings = {"DOWNLOAD_DELAY": 0, "CLOSESPIDER_TIMEOUT": 100} | settings
        options = [word for pair in settings.items() for word in ("-s", "{}={}".format(*pair))]
        arguments = ["-a", f"seeds={seeds}", "-a", f"vertical={vertical}", "-O", self.feed]
        return self.start("crawl", "adc", *arguments, *options)

    def crawl(self, *args, **kwargs):
        run = self.wait(self.start_crawl(*args, **kwargs))
        assert "Traceback" not in run.output, run.output
        return run

    def report(self):
        """Of the one site in the store."""
        (report,) = json.loads(self.run("report", "--json").output)
        return report

    def export(self, *words):
        return self.run("export", "-O", self.feed, *words)

    def seed_file(self, text):
        (self.folder / "seeds.csv").write_text(text)
        return "seeds.csv"


@pytest.fixture
def adcrawl(tmp_path):
    return Adcrawl(tmp_path)


@pytest.fixture
def site():
    with ExitStack() as servers:
        yield lambda pages, **options: servers.enter_context(serve(pages, **options))


@pytest.fixture(scope="session")
def judge():
    return Judge.of(Brief("real_estate"))


def pages_asked(served):
    """Without the files that every crawl looks for."""
    return [path for path in served.paths if not path.startswith(("/robots.txt", "/sitemap"))]


def homes_of(pages):
    return {path for path in pages if path.startswith("/homes/")}


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


TIMES = {"fetched_at", "first_seen", "last_seen", "changed_at", "confidence", "depth"}


def timeless(run):
    lines = ({k: v for k, v in line.items() if k not in TIMES} for line in run.lines)
    prices = (
        it | {"price_history": [p["price"] for p in it["price_history"] or ()]} for it in lines
    )
    return sorted(prices, key=lambda line: line["url"])


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
