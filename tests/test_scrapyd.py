"""Deploy the project to a real Scrapyd, schedule a crawl and read its feed."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlencode
from urllib.request import urlopen

from conftest import ROOT, Run, free_port, is_listening, timeless, wait_until

from adcrawl.demo.agency import agency
from adcrawl.demo.server import Reply


@contextmanager
def node(folder):
    """Its working folder is far from the checkout, so only the egg can supply the project."""
    port = free_port()
    folder.mkdir()
    config = (ROOT / "scrapyd.conf").read_text().replace("6800", str(port))
    (folder / "scrapyd.conf").write_text(f"{config}poll_interval = 0.2\n")
    env = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
    command = [sys.executable, "-m", "scrapyd", "--logfile=log"]
    with subprocess.Popen(command, cwd=folder, env=env | {"ADC_STORE": str(folder)}) as daemon:
        try:
            wait_until(lambda: is_listening(port))
            yield f"http://127.0.0.1:{port}"
        finally:
            daemon.terminate()


def fetch(url, **form):
    with urlopen(url, urlencode(form, doseq=True).encode() or None) as response:
        return response.read().decode()


def deploy(project, address):
    (project / "scrapy.cfg").write_text(
        (ROOT / "scrapy.cfg").read_text().replace("http://localhost:6800", address)
    )
    command = [sys.executable, "-c", "from scrapyd_client.deploy import main; main()"]
    deployed = subprocess.run(command, cwd=project, capture_output=True, text=True)
    assert '"spiders": 2' in deployed.stdout, deployed.stdout + deployed.stderr


def run_on(address, **arguments):
    job = {"project": "adcrawl", "spider": "adc", "setting": "DOWNLOAD_DELAY=0"}
    job = json.loads(fetch(f"{address}/schedule.json", **job, vertical="real_estate", **arguments))
    (ended,) = wait_until(
        lambda: [
            it
            for it in json.loads(fetch(f"{address}/listjobs.json"))["finished"]
            if it["id"] == job["jobid"]
        ]
    )
    assert "Traceback" not in (log := fetch(address + ended["log_url"])), log
    return list(map(json.loads, fetch(address + ended["items_url"]).splitlines()))


def test_two_nodes_give_the_single_runs_feed_and_keep_it_over_a_deploy(adcrawl, site, tmp_path):
    project = tmp_path / "project"
    shutil.copytree(ROOT, project, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    seeds = [site(agency(6)).origin for _ in range(14)]
    table = Reply("\n".join(["url", *seeds]).encode("utf-16"), headers={"Content-Type": "text/csv"})
    url = site({"/seeds.csv": table}).origin + "/seeds.csv"
    with node(tmp_path / "one") as one, node(tmp_path / "two") as two:
        shares = []
        for number, address in enumerate((one, two), 1):
            deploy(project, address)
            shares.append(run_on(address, seeds_url=url, shard=f"{number}/2"))
        assert all(shares)
        assert timeless(Run(0, "", shares[0] + shares[1])) == timeless(
            adcrawl.crawl(",".join(seeds))
        )
        deploy(project, one)
        assert {it["change"] for it in run_on(one, seeds_url=url, shard="1/2")} == {"same"}
