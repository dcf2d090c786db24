"""Search forms and linked pages as evidence (Xu and Embley, 6.2)."""

from conftest import homes_of, pages_asked

from adcrawl.demo.agency import Home, agency, layout, slug_path

FORM = """<form action="/find" {method}><input type=hidden name=token value={token}>
    Property type <select name=type><option value=any>Any<option>Apartment<option>Bungalow</select>
    Bedrooms <select name=beds><option>1<option selected>2</select>
    <select name=offer><option>For sale<option>To let</select> Price from £100,000</form>"""
RESULTS = "/find?token=1&type=any&beds=2&offer=For+sale"
BOX = '<form action="/find"><input name=q></form>'


def behind(form, results):
    """A site whose homes only the form leads to."""
    pages = agency(8)
    pages[results] = pages.pop("/for-sale")
    return pages | {"/": layout("Welcome", form)}


def test_a_form_that_searches_the_vertical_is_sent_once(adcrawl, site):
    pages = behind(FORM.format(method="", token=1), RESULTS)
    pages["/about"] = layout("About us", FORM.format(method="", token=2))
    served = site(pages)
    run = adcrawl.crawl(served.origin)
    assert run.paths("detail") == homes_of(pages)
    assert [path for path in served.paths if path.startswith("/find")] == [RESULTS]
    assert (run.line("/")["relevant"], run.line("/contact")["relevant"]) == (True, False)


def test_for_precision_results_overturn_a_yes(adcrawl, site):
    pages = {"/": layout("Welcome", FORM.format(method="", token=1)), RESULTS: "Thank you."}
    assert not adcrawl.crawl(site(pages).origin).line("/")["relevant"]
    assert adcrawl.crawl(site(pages).origin, ADC_FORM_BIAS="recall").line("/")["relevant"]


def test_for_recall_results_overturn_a_no(adcrawl, site):
    pages = behind(BOX, "/find?q=")
    cautious = adcrawl.crawl(site(pages).origin)  # it finds nothing else, so it tries the box too
    assert (cautious.paths("detail"), cautious.line("/")["relevant"]) == (homes_of(pages), False)
    bold = adcrawl.crawl(site(pages).origin, ADC_FORM_BIAS="recall")
    assert (bold.paths("detail"), bold.line("/")["relevant"]) == (homes_of(pages), True)


def test_a_bare_box_is_left_alone_where_there_are_items(adcrawl, site):
    served = site(agency(8) | {"/about": layout("About us", BOX)})
    adcrawl.crawl(served.origin)
    assert "/find?q=" not in served.paths


def test_only_a_search_is_sent(adcrawl, site):
    contact = '<form action="/find"><input name=q><textarea name=message></textarea></form>'
    login = '<form action="/search" method=post><input name=q><input type=password></form>'
    served = site({"/": contact + login})
    adcrawl.crawl(served.origin, ADC_FORM_BIAS="recall")
    assert pages_asked(served) == ["/"]


def test_a_list_that_says_nothing_is_relevant_if_the_pages_it_links_to_are(adcrawl, site):
    homes = map(Home.numbered, range(1, 9))
    rows = "".join(f'<li><a href="{slug_path(home)}">Number {home.number}</a>' for home in homes)
    run = adcrawl.crawl(site(agency(8) | {"/about": layout("Index", f"<ol>{rows}</ol>")}).origin)
    assert (run.line("/about")["relevant"], run.line("/advice")["relevant"]) == (True, False)
