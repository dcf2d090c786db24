"""`scrapy crawl topic`."""

import random
from io import BytesIO

import pytest
from conftest import pages_asked, wait_until
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from adcrawl.demo.agency import layout
from adcrawl.demo.server import Reply
from adcrawl.page.prose import read_prose
from adcrawl.topic import vectors
from adcrawl.topic.tiling import Tiler

SUBJECTS = {
    "bees": "bees hive honey queen nectar swarm pollen comb drone apiary wax colony",
    "boats": "sail mast harbour keel anchor tide rudder deck hull voyage crew wind",
    "bread": "flour yeast oven dough crust loaf knead rye baker salt crumb starter",
    "chess": "pawn bishop knight gambit board opening rook castle endgame draw clock move",
}


def text_on(subject, number, sentences=8):
    chance, words = random.Random(f"{subject}{number}"), SUBJECTS[subject].split()
    return " ".join(f"The {' and '.join(chance.sample(words, 5))}." for _ in range(sentences))


def links(pages):
    return "".join(f'<li><a href="{path}">{text}</a></li>' for path, text in pages.items())


def pdf(text):
    writer, file = PdfWriter(), BytesIO()
    page, stream = writer.add_blank_page(600, 100), DecodedStreamObject()
    font = DictionaryObject({NameObject("/Subtype"): NameObject("/Type1")})
    font[NameObject("/BaseFont")] = NameObject("/Helvetica")
    page[NameObject("/Resources")] = DictionaryObject(
        {NameObject("/Font"): DictionaryObject({NameObject("/F"): font})}
    )
    stream.set_data(f"BT /F 9 Tf ({text}) Tj ET".encode())
    page.replace_contents(stream)
    writer.write(file)
    return Reply(file.getvalue(), headers={"Content-Type": "application/pdf"})


def magazine():
    """Its articles on bees come last, behind two pages that say nothing of them."""
    pages = {}
    for subject in reversed(SUBJECTS):
        articles = {
            f"/{subject[:2]}{subject[-1]}/{n}": f"On {subject}, part {n}" for n in range(12)
        }
        for number, (path, title) in enumerate(articles.items()):
            pages[path] = layout(title, f"<p>{text_on(subject, number)}</p>")
        pages[f"/shelf/{len(pages)}"] = layout("Articles", links(articles))
    shelves = {path: "Shelf" for path in pages if "shelf" in path}
    return pages | {
        "/": layout("Magazine", links({"/archive": "Archive"})),
        "/archive": layout("Archive", links(shelves)),
    }


def start(adcrawl, seeds, *words, keywords="bee, honey"):
    own = "-a", f"seeds={seeds}", "-a", f"keywords={keywords}", "-O", adcrawl.feed
    return adcrawl.start(
        "crawl", "topic", *own, "-sDOWNLOAD_DELAY=0", "-sCLOSESPIDER_TIMEOUT=100", *words
    )


def crawl(adcrawl, *args, **kwargs):
    run = adcrawl.wait(start(adcrawl, *args, **kwargs))
    assert "Traceback" not in run.output, run.output
    return run


def relevant(run):
    return {"/" + it["url"].split("/", 3)[3] for it in run.lines if it["relevant"]}


def test_pages_passages_tables_and_pdfs(adcrawl, site):
    pages = magazine()
    mixed = "".join(f"<p>{text_on(it, 0)}</p>" for it in ("boats", "bees", "chess"))
    pages["/mixed"] = layout("Diary", f"{mixed}<table><tr><th>Jar<td>Heather honey</table>")
    pages["/guide.pdf"] = pdf("Bees make honey. A bee visits many flowers for that honey.")
    pages["/"] += links({"/mixed": "Diary", "/guide.pdf": "Guide"})
    run = crawl(adcrawl, site(pages).origin)
    assert relevant(run) == {f"/bes/{n}" for n in range(12)} | {"/mixed", "/guide.pdf"}
    assert [it["text"] for it in run.line("/mixed")["passages"]] == [text_on("bees", 0)]
    assert run.line("/mixed")["structured"]["tables"] == [[["Jar", "Heather honey"]]]
    assert "many flowers" in run.line("/guide.pdf")["passages"][0]["text"]
    assert adcrawl.export("--topic", "Honey,bee").lines == run.lines
    assert adcrawl.run("search", "flowers", "-O", adcrawl.feed).paths() == {"/guide.pdf"}


@pytest.mark.parametrize("order", ["best", "tfidf", "qlearning", "gap", "breadth"])
def test_every_order_but_breadth_takes_the_topic_first(adcrawl, site, order):
    pages = magazine()
    pages["/"] = layout(
        "Magazine", links({path: page.split("<h1>")[1][:20] for path, page in pages.items()})
    )
    served = site(pages)
    crawl(
        adcrawl,
        served.origin,
        f"-sADC_TOPIC_ORDER={order}",
        "-sADC_MAX_PAGES=20",
        "-sADC_TOPIC_VECTORS=none",
    )
    assert (sum(it.startswith("/bes/") for it in served.paths) >= 10) == (order != "breadth")


def test_the_tunnel_has_an_end(adcrawl, site):
    served = site(magazine())
    assert not relevant(crawl(adcrawl, served.origin, "-sADC_TOPIC_TUNNEL=1"))
    assert not [path for path in served.paths if "shelf" in path]


def test_it_roams_only_if_asked_and_to_no_private_address(adcrawl, site):
    other, inner = site(magazine()), site({})
    away = {
        f"{other.origin}/bes/1": "Bees",
        inner.origin.replace("127.0.0.1", "localhost"): "Honey",
    }
    seed = site({"/": layout("Honey", links(away))}).origin
    crawl(adcrawl, seed)
    assert other.hits == []
    assert "/bes/5" in relevant(crawl(adcrawl, seed, "-aroam=5"))
    assert inner.hits == []


def test_a_killed_crawl_is_resumed(adcrawl, site):
    served = site(magazine())
    process = start(adcrawl, served.origin, "-sDOWNLOAD_DELAY=0.05")
    wait_until(lambda: len(served.hits) > 45)
    process.kill()
    process.communicate()
    assert len(relevant(crawl(adcrawl, served.origin))) == 12
    assert len(pages_asked(served)) < len(served.pages) + 30


def test_brought_vectors_widen_the_keywords(adcrawl, site):
    rows = [
        f"{word} {' '.join(str(int(it == subject)) for it in SUBJECTS)}\n"
        for subject, words in SUBJECTS.items()
        for word in words.split()
    ]
    (adcrawl.folder / "words.txt").write_text("".join(rows))
    run = crawl(adcrawl, site(magazine()).origin, "-sADC_TOPIC_VECTORS=words.txt", keywords="queen")
    related = run.output.partition("Related words: ")[2].splitlines()[0].split(", ")
    assert len(related) > 5
    assert set(related) < set(SUBJECTS["bees"].split())


@pytest.mark.parametrize("model", vectors.MODELS)
def test_trained_vectors_bring_a_subjects_words_together(model):
    chance = random.Random(1)
    subjects = [[f"{name}{n}" for n in range(10)] for name in "abcdefgh"]
    trained = vectors.train([chance.sample(chance.choice(subjects), 6) for _ in range(3000)], model)
    assert {word[0] for word in trained.nearest(["c1"], 5)} == {"c"}


@given(st.lists(st.lists(st.sampled_from("abcdefgh"), max_size=4), max_size=40))
def test_each_level_of_cuts_is_among_the_next(sentences):
    coarse, usual, fine = Tiler().levels(sentences)
    assert set(coarse) <= set(usual) <= set(fine) <= set(range(1, len(sentences)))


def test_prose_with_links_in_it_is_no_list():
    body = "".join(f'<p>{text_on("bees", n)} See <a href="/w/{n}">this</a>.</p>' for n in range(5))
    page = read_prose("http://example.com/", layout("Bees", body).encode())
    assert (len(page.paragraphs), page.listed) == (6, [])


@pytest.mark.parametrize("word", ["-akeywords=,", "-aroam=far", "-sADC_TOPIC_VECTORS=glove"])
def test_a_mistake_is_one_line(adcrawl, word):
    run = crawl(adcrawl, "http://127.0.0.1:9/", word)
    assert (run.status, run.output.count("\n")) == (2, 1)


def test_a_long_list_speaks_for_its_pages_until_they_are_unlinked(adcrawl, site):
    def shelf(pages):
        made = {"/": layout("Magazine", links({"/shelf?page=1": "Shelf"}))}
        for number in range(1, pages + 1):
            articles = {f"/a/{number}-{n}": f"Letter {number}-{n}" for n in range(10)}
            made |= {
                path: layout(it, f"<p>{text_on('boats', it)}</p>") for path, it in articles.items()
            }
            following = f'<p><a href="/shelf?page={number + 1}">Next</a></p>' * (number < pages)
            made[f"/shelf?page={number}"] = layout("Bees", f"<ul>{links(articles)}</ul>{following}")
        return made

    served = site({})
    for pages in (6, 5):
        served.pages = shelf(pages)
        run = crawl(adcrawl, served.origin, "-sADC_TOPIC_VECTORS=none")
        assert sum(it.startswith("/a/") for it in relevant(run)) == pages * 10


def test_tags_inside_a_word_do_not_part_it():
    html = b"<p><b>H</b>oney and CO<sub>2</sub>, bee<wbr>keeping <i>on</i> <i>a</i><br>hill</p>"
    assert read_prose("http://example.com/", html).paragraphs == [
        "Honey and CO2, beekeeping on a hill"
    ]
