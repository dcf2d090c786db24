"""``python -m adcrawl.demo``: serve the made-up agency and crawl it."""

import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from adcrawl.demo.agency import agency
from adcrawl.demo.server import serve

FEED = Path("demo.jsonl")


def main() -> int:
    with serve(agency()) as site, tempfile.TemporaryDirectory() as store:
        command = ["crawl", "adc", "-a", f"seeds={site.origin}", "-O", str(FEED)]
        command += ["-s", "DOWNLOAD_DELAY=0.1", "-s", f"ADC_STORE={store}"]
        print(
            f"A made-up estate agency is at {site.origin}\n$ scrapy {shlex.join(command)}",
            flush=True,
        )
        if status := subprocess.call([sys.executable, "-m", "adcrawl", *command]):
            return status
    lines = map(json.loads, FEED.read_text("utf-8").splitlines())
    first = next(line for line in lines if line["label"] == "detail")
    print(f"\nThe first detail page in {FEED}:\n{json.dumps(first, indent=2, ensure_ascii=False)}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
