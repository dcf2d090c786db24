"""`scrapy fleet`, with a real scheduler, real workers and a real S3 server."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress

import psutil
import pytest
import s3fs
from conftest import Adcrawl, free_port, is_listening, pages_asked, timeless, wait_until

from adcrawl.demo.agency import agency
from adcrawl.fleet.checkpoints import Checkpoints, Superseded
from adcrawl.fleet.shelf import Shelf
from adcrawl.store.file import File, read_facts


@contextmanager
def running(*command, env):
    process = subprocess.Popen(
        command,
        env=env,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def cluster(adcrawl, count):
    port, dask = free_port(), (sys.executable, "-m", "dask")
    env = adcrawl.env | {"DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL": "6s"}
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    with ExitStack() as processes:
        processes.enter_context(running(*dask, "scheduler", "--port", str(port), *local, env=env))
        wait_until(lambda: is_listening(port))
        worker = *dask, "worker", f"127.0.0.1:{port}", "--nthreads", "1", "--no-nanny", *local
        yield (
            f"127.0.0.1:{port}",
            [processes.enter_context(running(*worker, env=env)) for _ in range(count)],
        )


def start(adcrawl, sites, *words):
    seeds = ",".join(it.origin for it in sites)
    own = f"-aseeds={seeds}", "-avertical=real_estate", "-O", adcrawl.feed
    return adcrawl.start(
        "fleet", *own, "-sDOWNLOAD_DELAY=0", "-sADC_CHECKPOINT_SECONDS=0.3", *words
    )


def fleet(adcrawl, sites, *words):
    run = adcrawl.wait(start(adcrawl, sites, *words))
    assert "Traceback" not in run.output, run.output
    return run


def test_a_killed_workers_sites_carry_on_elsewhere(adcrawl, site, tmp_path):
    sites = [site(agency(100 + n)) for n in range(4)]
    (tmp_path / "single").mkdir()
    single = Adcrawl(tmp_path / "single").crawl(",".join(it.origin for it in sites))
    for served in sites:
        served.hits.clear()
    with cluster(adcrawl, 2) as (address, workers):
        process = start(adcrawl, sites, "--scheduler", address, "-sDOWNLOAD_DELAY=0.04")
        wait_until(lambda: max(len(it.hits) for it in sites) > 80)
        victim = next(it for it in workers if psutil.Process(it.pid).children())
        victim.kill()
        run = adcrawl.wait(process)
    assert timeless(run) == timeless(single)
    assert max(len(pages_asked(it)) - len(it.pages) for it in sites) < 50
    assert not list(adcrawl.store.glob("checkpoints/**/*.sqlite"))
    assert not adcrawl.crawl(sites[0].origin).changes()


def test_a_site_that_keeps_killing_is_reported_and_the_rest_finish(adcrawl, site):
    sites = [site(agency(6)) for _ in range(4)]
    sites[1].pages["/about"] = "poison"
    run = fleet(adcrawl, sites, "--workers", 1, '-sEXTENSIONS={"standins.Poisoned": 0}')
    assert run.status == 0
    assert (
        sum(it["label"] == "detail" and sites[1].origin not in it["url"] for it in run.lines) == 18
    )
    flagged = [it for it in json.loads(adcrawl.run("report", "--json").output) if it["flags"]]
    assert [f"http://{it['site']}" for it in flagged] == [sites[1].origin]
    assert "keeps killing workers" in flagged[0]["cause"]


def test_an_owner_that_comes_back_overwrites_nothing(tmp_path):
    def noted(owner):
        file = File(tmp_path / owner)
        file.note(owner=owner)
        file.commit()
        file.close()
        return tmp_path / owner

    old, new = (Checkpoints(Shelf(str(tmp_path / "store")), "adc/a/b.sqlite", "") for _ in range(2))
    old.claim()
    old.save(noted("old"))
    new.claim()
    new.save(noted("new"))
    for _ in range(2):
        with pytest.raises(Superseded):
            old.save(noted("late"))
        assert new.fetch(tmp_path / "latest") == (not (tmp_path / "store/adc").exists())
        assert read_facts(tmp_path / "latest", "owner") == ["new"]
        with suppress(Superseded):
            new.publish(tmp_path / "latest")


def test_a_worker_that_is_cut_off_stops_when_it_comes_back(adcrawl, site):
    served = site(agency(150))
    with cluster(adcrawl, 2) as (address, workers):
        process = start(adcrawl, [served], "--scheduler", address, "-sDOWNLOAD_DELAY=0.04")
        wait_until(lambda: len(served.hits) > 50)
        frozen = next(it for it in workers if psutil.Process(it.pid).children())
        (batch,) = psutil.Process(frozen.pid).children()
        os.killpg(frozen.pid, signal.SIGSTOP)
        run = adcrawl.wait(process)
        (path,) = adcrawl.store.glob("adc/*/*.sqlite")
        published = path.read_bytes()
        batch.resume()
        wait_until(lambda: batch.status() == psutil.STATUS_ZOMBIE)
    assert (len(run.paths("detail")), path.read_bytes()) == (150, published)


@pytest.mark.skipif(not shutil.which("minio"), reason="needs minio on the PATH")
def test_a_store_on_s3(adcrawl, site, tmp_path):
    port, key = free_port(), "loopback-only"
    endpoint = f"http://127.0.0.1:{port}"
    adcrawl.env |= {
        "AWS_ACCESS_KEY_ID": key,
        "AWS_SECRET_ACCESS_KEY": key,
        "AWS_ENDPOINT_URL": endpoint,
    }
    adcrawl.env |= {"ADC_STORE": "s3://crawl/store", "XDG_CACHE_HOME": str(tmp_path / "cache")}
    adcrawl.env |= {"AWS_EC2_METADATA_DISABLED": "true", "AWS_DEFAULT_REGION": "us-east-1"}
    own = {
        "MINIO_ROOT_USER": key,
        "MINIO_ROOT_PASSWORD": key,
        "MINIO_UPDATE": "off",
        "MINIO_BROWSER": "off",
    }
    command = "minio", "server", tmp_path / "s3", "--address", f"127.0.0.1:{port}"
    with running(*command, env=os.environ | own | {"HOME": str(tmp_path)}):
        wait_until(lambda: is_listening(port))
        bucket = s3fs.S3FileSystem(
            key=key, secret=key, endpoint_url=endpoint, client_kwargs={"region_name": "us-east-1"}
        )
        bucket.mkdir("crawl")
        sites = [site(agency(20)), site(agency(6))]
        assert set(fleet(adcrawl, sites).changes().values()) == {"new"}
        assert "26 hits" in adcrawl.run("search").output
        sites[0].pages = agency(21)
        name = sites[1].origin.removeprefix("http://")
        inbox = f"crawl/store/adc/{name.replace(':', '_')}/real_estate.site.corrections"
        bucket.pipe(f"{inbox}/1.json", json.dumps([f"{name}/about", "srp"]).encode())
        run = fleet(adcrawl, sites)
        assert list(run.changes().values()) == ["new"]
        assert [it["url"] for it in run.lines if it["labelled_by"] == "user"] == [
            f"http://{name}/about"
        ]
        assert timeless(adcrawl.export()) == timeless(run)
        assert "only scrapy fleet" in adcrawl.crawl(sites[0].origin).output
