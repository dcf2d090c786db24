"""The manual's commands run, with a site on loopback for every example address."""

import re
import shlex

from conftest import ROOT

from adcrawl.demo.agency import agency

PAGES = [
    "README.md",
    *(f"docs/{it}.md" for it in ("daily", "search", "topic", "toolbox", "deployment")),
]


def commands_in(page):
    """But for those that show only a form, or that run until they are stopped."""
    text = (ROOT / page).read_text("utf-8").replace("\\\n", " ")
    lines = re.findall(r"^    (?:0 \* \* \* \* +)?(?:scrapy|adcrawl) ([^|\n]+)", text, re.M)
    return [line for line in lines if not re.search(r"\[|SCHEDULER|^serve", line)]


def test_the_commands(adcrawl, site):
    origin = site(agency(12)).origin
    (adcrawl.folder / "sites.csv").write_text(f"url\n{origin}\n")
    commands = [line for page in PAGES for line in commands_in(page)]
    assert len(commands) > 10
    for line in commands:
        words = shlex.split(re.sub(r"(?<![@\w])(?:https://)?example\.(?:com|org)", origin, line))
        assert not re.search(r"(?<!@)example\.", " ".join(words))
        run = adcrawl.run(*words, "-sDOWNLOAD_DELAY=0")
        assert run.status == 0, (line, run.output)


def test_the_links_and_settings():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    for page in pages:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            file = page.parent / target if target else page
            assert file.exists(), (page, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", file.read_text("utf-8").lower(), re.M)
                assert anchor in [
                    re.sub(r"[^\w -]", "", it).replace(" ", "-") for it in headings
                ], (page, anchor)
    manual = " ".join(page.read_text("utf-8") for page in pages)
    settings = re.findall(r"ADC_\w+", (ROOT / "adcrawl/settings.py").read_text())
    assert [name for name in settings if name not in manual] == []
