"""Stock that a site shows through a hosted service."""

from conftest import pages_asked
from sites import page_of, paths_of, results, stock, unlisted

from adcrawl.demo.agency import agency, cards, layout, slug_path
from adcrawl.demo.server import Reply

HOMES = stock(25)


def agent(service, homes):
    return unlisted([]) | {
        "/for-sale": results(homes, path_of=lambda it: service.origin + slug_path(it))
    }


def test_cards_are_followed_to_another_host_and_no_further(adcrawl, site):
    service = site(agency(40))
    served = site(agent(service, HOMES))
    run = adcrawl.crawl(served.origin)
    details = [line for line in run.lines if line["label"] == "detail"]
    assert {line["url"] for line in details} == {service.origin + slug_path(it) for it in HOMES}
    assert {line["site"] for line in details} == {served.origin.removeprefix("http://")}
    assert sorted(service.paths) == sorted([*paths_of(HOMES), "/robots.txt"])
    served.pages.clear()
    assert adcrawl.crawl(served.origin).paths("detail") == paths_of(HOMES)


def test_a_results_frame_is_followed_with_its_pager(adcrawl, site):
    service = site(agency(40))
    for n in (1, 2, 3):
        pager = f'<a href="/widget?agent=7&page={n + 1}">Next</a>' * (n < 3)
        service.pages[f"/widget?agent=7&page={n}"] = results(page_of(HOMES, n), pager)
    other = site({"/poll": layout("A poll", '<a href="/vote">Vote</a>')})
    frames = (f"{service.origin}/widget?agent=7&page=1", f"{other.origin}/poll")
    body = "".join(f'<iframe src="{url}"></iframe>' for url in frames)
    run = adcrawl.crawl(site(unlisted([]) | {"/for-sale": layout("Our homes", body)}).origin)
    assert run.paths("detail") == paths_of(HOMES)
    assert all(
        path.startswith("/widget") or path in paths_of(HOMES) for path in pages_asked(service)
    )
    assert pages_asked(other) == ["/poll"]
    assert "/poll" not in run.paths()


def test_cards_that_lead_to_no_items_are_only_sampled(adcrawl, site):
    service = site(
        {"*": lambda hit: layout("Our newsletter", f"<p>Thanks for reading {hit.path}.</p>")}
    )
    run = adcrawl.crawl(site(agent(service, HOMES)).origin)
    assert (len(pages_asked(service)), run.paths("detail")) == (3, set())


def test_the_hosts_robots_file_holds(adcrawl, site):
    service = site(agency(25) | {"/robots.txt": Reply("User-agent: *\nDisallow: /")})
    adcrawl.crawl(site(agent(service, HOMES)).origin)
    assert service.paths == ["/robots.txt"]
    assert adcrawl.report()["verdict"] == "robots_denied"


def test_sites_share_one_rate_limit_on_the_host(adcrawl, site):
    service = site(agency(25) | {"/robots.txt": Reply("User-agent: *\nCrawl-delay: 0.2")})
    agents = [site(agent(service, homes)) for homes in (HOMES[:6], HOMES[6:12])]
    run = adcrawl.crawl(",".join(it.origin for it in agents))
    assert run.paths("detail") == paths_of(HOMES[:12])
    times = [hit.time for hit in service.hits[1:]]
    assert times[-1] - times[0] > 0.19 * (len(times) - 1)
    assert len(times) == 12


def test_cards_do_not_lead_to_a_private_address(adcrawl, site):
    service = site(agency(25))
    inside = service.origin.replace("127.0.0.1", "intranet.test")
    body = cards(HOMES, lambda home: inside + slug_path(home)) + f'<iframe src="{inside}/for-sale">'
    served = site(unlisted([]) | {"/for-sale": layout("Homes for sale", body)})
    adcrawl.crawl(served.origin, TWISTED_DNS_RESOLVER="standins.LoopbackResolver")
    assert service.hits == []
