"""Sites that need JavaScript, in a real Chromium."""

import json

from sites import page_of, paths_of, results, stock, unlisted

from adcrawl.demo.agency import agency, cards, detail, layout, slug_path
from adcrawl.demo.server import Reply

HOMES = stock(8)


def script(code):
    return Reply(code, headers={"Content-Type": "text/javascript"})


def application(extra=""):
    """Its list and its homes' pages are all empty until a script fills them in."""
    shell = layout("Example Estates", '<div id="app"></div><script src="/app.js"></script>')
    views = {slug_path(home): detail(home) for home in HOMES}
    views["/for-sale"] = layout("Homes for sale", cards(HOMES))
    code = f"""{extra}
        fetch("/view" + location.pathname).then(it => it.text())
            .then(html => document.documentElement.innerHTML = html)"""
    pages = unlisted([]) | dict.fromkeys(views, shell) | {"/app.js": script(code)}
    return pages | {f"/view{path}": view for path, view in views.items()}


def test_pages_that_need_it_are_rendered_under_the_same_rules(adcrawl, site):
    other = site({})
    extra = f"""fetch("/private/count"); fetch("{other.origin}/track"); fetch("/away");
        new WebSocket("{other.origin.replace("http", "ws")}/socket");"""
    served = site(application(extra))
    served.pages["/robots.txt"] = "User-agent: *\nDisallow: /private/"
    served.pages["/away"] = Reply("", 302, {"Location": f"{other.origin}/landing"})
    run = adcrawl.crawl(served.origin)
    assert run.paths("detail") == paths_of(HOMES)
    assert run.line(slug_path(HOMES[0]))["record"]["price"] == HOMES[0].price
    assert other.hits == []
    assert {"/private/count", "/picture.svg", "/view/"}.isdisjoint(served.paths)
    assert served.paths.count("/app.js") == 1
    assert adcrawl.report()["verdict"] == "complete"


def test_a_site_that_needs_none_gets_no_browser(adcrawl, site):
    pages = agency(6)
    pages["/contact"] = layout("Contact us", '<script src="/map.js"></script>')
    served = site(pages)
    adcrawl.crawl(served.origin)
    assert "/map.js" not in served.paths


def test_without_a_browser_it_says_so(adcrawl, site):
    served = site(application())
    assert "needs_javascript" in adcrawl.crawl(served.origin, ADC_BROWSER=0).output
    assert "ADC_BROWSER is 0" in adcrawl.report()["cause"]
    options = json.dumps({"executable_path": str(adcrawl.folder / "missing")})
    adcrawl.crawl(served.origin, PLAYWRIGHT_LAUNCH_OPTIONS=options)
    report = adcrawl.report()
    assert (report["verdict"], "Chromium did not start" in report["cause"]) == (
        "needs_javascript",
        True,
    )


def test_a_button_is_pressed_if_the_count_shows_that_there_is_more(adcrawl, site):
    homes = stock(30)
    code = """let n = 1; document.querySelector("button").onclick = () => fetch(`/m${++n}`)
        .then(it => it.text()).then(html => document.querySelector(".cards").innerHTML += html)"""
    more = '<button>Load more</button><script src="/app.js"></script>'
    pages = unlisted(homes) | {"/app.js": script(code), "/for-sale": results(homes[:10], more)}
    served = site(pages | {f"/m{n}": cards(page_of(homes, n))[18:-5] for n in (2, 3, 4)})
    assert len(adcrawl.crawl(served.origin).paths("detail")) == 10
    assert adcrawl.report()["cause"] == "a list goes on only at the press of a button"
    served.pages["/for-sale"] = results(homes[:10], f"<p>30 results</p>{more}")
    assert adcrawl.crawl(served.origin).paths("detail") == paths_of(homes)
    assert adcrawl.report()["verdict"] == "complete"


def test_a_rendered_site_on_later_days(adcrawl, site):
    served = site(application())
    adcrawl.crawl(served.origin)
    for browser in (1, 0, 0):
        run = adcrawl.crawl(served.origin, ADC_BROWSER=browser)
        assert (run.paths("detail"), run.changes()) == (paths_of(HOMES), {})
        assert ("complete" in run.output) == browser
