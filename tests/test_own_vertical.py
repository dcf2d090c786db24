"""The tutorial in docs/verticals.md: a new vertical with no code, and training it."""

import random
import re
import shutil

from conftest import ROOT

from adcrawl.demo.agency import agency
from adcrawl.demo.server import Reply

FOODS = ["flour", "sugar", "butter", "cream", "garlic", "onion", "milk", "lentils", "rice"]
PROSE = "We spent the weekend walking by the river, and talked about the year gone by. "


def cookery_site(style, recipes=10):
    chance = random.Random(style)

    def page(title, body):
        menu = (
            '<nav><a href="/">Home</a><a href="/recipes">Recipes</a><a href="/blog">Blog</a></nav>'
        )
        return f'<html lang="en"><title>{title}</title>{menu}<h1 class="{style}">{title}</h1>{body}'

    def index(title, folder, pages):
        cards = (
            f'<li class="tile"><a href="{path}"><img src="a.jpg"><h2>{titles[path]}</h2></a>'
            for path in pages
            if path.startswith(folder)
        )
        return page(title, f"<ul>{''.join(cards)}</ul>")

    pages, titles = {}, {}
    for number in range(recipes):
        foods = chance.sample(FOODS, 5)
        items = "".join(f"<li>{chance.randint(1, 9) * 50} g {food}</li>" for food in foods)
        path = f"/recipes/{foods[0]}-{foods[1]}-bake-{number}"
        titles[path] = f"Baked {foods[0]} with {foods[1]}"
        pages[path] = page(
            titles[path],
            f"""<div class="{style}-dish"><img src="a.jpg"><p>Serves 4</p><p>40 minutes</p>
            <h2>Ingredients</h2><ul>{items}</ul><h2>Method</h2><ol><li>Preheat the oven.
            <li>Stir the {foods[0]} into the {foods[1]}.<li>Bake until golden.</ol></div>""",
        )
    for number in range(6):
        path = f"/blog/notes-from-week-{number}"
        titles[path] = f"Notes from week {number}"
        pages[path] = page(titles[path], f"<article><p>{PROSE * (4 + number)}</p></article>")
    pages["/recipes"] = index("Recipes", "/recipes/", pages)
    pages["/blog"] = index("Blog", "/blog/", pages)
    return pages | {"/": page("Welcome", f"<p>{PROSE}</p>")}


def recipes_of(pages):
    return {path for path in pages if path.startswith("/recipes/")}


def copy_ontology(adcrawl):
    return shutil.copy(ROOT / "docs" / "recipes.toml", adcrawl.folder)


def test_it_works_untrained(adcrawl, site):
    pages = cookery_site("a")
    run = adcrawl.crawl(f"{site(pages).origin},{site(agency(8)).origin}", copy_ontology(adcrawl))
    assert run.paths("detail") == recipes_of(pages)
    assert {line["vertical"] for line in run.lines} == {"recipes", None}


def test_an_edited_ontology_relabels_the_saved_pages(adcrawl, site):
    pages = cookery_site("a")
    served = site(pages)
    ontology = adcrawl.folder / "recipes.toml"
    ontology.write_text((ROOT / "adcrawl/verticals/data/cars.toml").read_text())
    assert adcrawl.crawl(served.origin, ontology).paths("detail") == set()
    copy_ontology(adcrawl)
    served.pages = {"/robots.txt": Reply("", 503)}
    run = adcrawl.crawl(served.origin, ontology)
    assert run.paths("detail") == recipes_of(pages)
    assert {line["change"] for line in run.lines if line["label"] == "detail"} == {"changed"}


def test_training_from_a_crawl(adcrawl, site):
    seeds = ",".join(site(cookery_site(style)).origin for style in "abc")
    adcrawl.crawl(seeds, copy_ontology(adcrawl))
    run = adcrawl.run("train", "recipes.toml", "--crawl", "-O", "mine")
    assert "detail: 30 pages of 3 sites" in run.output
    assert re.search(r"detail +trained +1.000 +1.000 +1.000", run.output)
    pages = cookery_site("d")
    run = adcrawl.crawl(site(pages).origin, "recipes.toml", ADC_MODELS="mine")
    assert run.paths("detail") == recipes_of(pages)


def test_training_from_folders_makes_up_for_a_poor_ontology(adcrawl):
    (adcrawl.folder / "poor.toml").write_text('[objects.x]\nparticipation="0:1:1"\nvalues="yuzu"')
    for style in "abcde":
        for path, html in cookery_site(style).items():
            kind = "new" if style == "e" else "yes" if path.startswith("/recipes/") else "no"
            file = adcrawl.folder / kind / style / f"{path.strip('/') or 'index'}.html"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(html)
    run = adcrawl.run("train", "poor.toml", "--detail", "yes", "--other", "no", "-O", "mine")
    before, after = map(float, re.findall(r"trained +\S+ +\S+ +(\S+)", run.output))
    assert before < 0.9 < after
    (unseen, *_) = (adcrawl.folder / "new/e/recipes").iterdir()
    words = ["inspect", unseen, "--vertical", "poor.toml", "-O", adcrawl.feed]
    assert adcrawl.run(*words).lines[0]["label"] == "other"
    assert adcrawl.run(*words, "-s", "ADC_MODELS=mine").lines[0]["label"] == "detail"


def test_training_with_nothing_to_learn_from(adcrawl):
    run = adcrawl.run("train", "cars", "--crawl", "-O", "mine")
    assert (run.status, run.output.count("\n")) == (2, 1)
    assert "was crawled for cars" in run.output
