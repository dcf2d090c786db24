"""Deploy the project to a real Scrapyd, schedule a crawl and read its feed."""

import json
import os
import shutil
import socket
import subprocess
import sys
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest
from conftest import ROOT, homes_of, wait_until

from adcrawl.demo.agency import agency


@pytest.fixture
def node(tmp_path):
    """Its working folder is far from the checkout, so only the egg can supply the project."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    folder = tmp_path / "node"
    folder.mkdir()
    (folder / "scrapyd.conf").write_text(
        f"[scrapyd]\nhttp_port = {port}\nitems_dir = items\npoll_interval = 0.2\n"
    )
    env = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
    command = [sys.executable, "-m", "scrapyd", "--logfile=log"]
    with subprocess.Popen(command, cwd=folder, env=env | {"ADC_STORE": str(folder)}) as daemon:
        try:
            wait_until(lambda: is_listening(port))
            yield f"http://127.0.0.1:{port}"
        finally:
            daemon.terminate()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def fetch(url, **form):
    with urlopen(url, urlencode(form, doseq=True).encode() or None) as response:
        return response.read().decode()


def test_deploy_schedule_and_read_the_feed(node, site, tmp_path):
    project = tmp_path / "project"
    shutil.copytree(ROOT, project, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    config = project / "scrapy.cfg"
    config.write_text(config.read_text().replace("http://localhost:6800", node))
    deploy = [sys.executable, "-c", "from scrapyd_client.deploy import main; main()"]
    deployed = subprocess.run(deploy, cwd=project, capture_output=True, text=True)
    assert '"spiders": 2' in deployed.stdout, deployed.stdout + deployed.stderr

    pages = agency(12)
    job = {"project": "adcrawl", "spider": "adc", "setting": "DOWNLOAD_DELAY=0"}
    fetch(f"{node}/schedule.json", **job, seeds=site(pages).origin, vertical="real_estate")
    (ended,) = wait_until(lambda: json.loads(fetch(f"{node}/listjobs.json"))["finished"])

    log = fetch(node + ended["log_url"])
    assert "trained" in log, log
    lines = map(json.loads, fetch(node + ended["items_url"]).splitlines())
    found = {"/" + line["url"].split("/", 3)[3] for line in lines if line["label"] == "detail"}
    assert found == homes_of(pages)
