import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adcrawl.classify.judge import Brief
from adcrawl.errors import InputError
from adcrawl.seeds import read_seeds
from adcrawl.sites.plan import make_plan

BOTH = ["https://example.com/", "https://example.org/"]


def from_file(folder, content, encoding="utf-8"):
    path = folder / "seeds.txt"
    path.write_bytes(content.encode(encoding))
    return read_seeds(str(path))


@pytest.mark.parametrize(
    "content",
    [
        "example.com\nexample.org",
        "\ufeffexample.com\r\n\r\n  EXAMPLE.org  \r\n",
        "example.com\rexample.org\r",
        '# our "best sites\nexample.com  # the first, by far\n#example.net\nexample.org',
        "example.com, example.org",
        "Websites\nexample.com\nexample.org",
        "url\nexample.com\nexample.org",
        "Agents, spring 2026;;\n;;\nName;Web site;Phone\nAcme;example.com;1.5\nB, Ltd;example.org;",
        "sep=|\n#|Firma|Homepage\n1|Booking.com|example.com\n2|Wix.com|example.org",
        "Acme\texample.com\tinfo@example.net\nBest\texample.org\t",
        '"name","Adresse"\n"Two\nlines","https://example.com"\n"B","https://example.org"',
    ],
)
def test_files_as_people_keep_them(tmp_path, content):
    seeds, problems = from_file(tmp_path, content)
    assert ([seed.url for seed in seeds], problems) == (BOTH, [])


def test_a_spreadsheets_unicode_text(tmp_path):
    (seed,), _ = from_file(tmp_path, "URL\tRef\r\nexample.com\tMüller\r\n", "utf-16")
    assert seed.ref == "Müller"


def test_options(tmp_path):
    text = "Site;Vertical;Scope;Max pages;Delay;Exclude;Ref\n"
    text += "example.com/a;cars;Site;1,500;0,5;/x /y;007"
    (seed,), _ = from_file(tmp_path, text)
    assert (seed.vertical, seed.scope, seed.max_pages, seed.delay) == ("cars", "site", 1500, 0.5)
    assert (seed.exclude, seed.ref) == (("/x", "/y"), "007")


def test_a_bad_line_is_named_and_skipped(tmp_path):
    text = "url,delay\nexample,1\nexample.com,\nftp://example.net,\nexample.net,soon\nhttp://me:secret@example.net,"
    seeds, problems = from_file(tmp_path, text)
    assert [seed.url for seed in seeds] == BOTH[:1]
    assert [problem.split(", ")[1][:6] for problem in problems] == [
        f"line {n}" for n in (2, 4, 5, 6)
    ]
    assert "secret" not in "".join(problems)


def test_a_bad_first_line_is_no_title(tmp_path):
    assert len(from_file(tmp_path, "htps://example.net\nexample.com")[1]) == 1


def test_a_comma_inside_an_address_stays(tmp_path):
    url = "https://example.com/search?rooms=2,3"
    assert [seed.url for seed in read_seeds(f"{url},example.org")[0]] == [url, BOTH[1]]
    assert [seed.url for seed in from_file(tmp_path, f"{url}\nexample.org")[0]] == [url, BOTH[1]]


def test_many_domains_typed():
    assert len(read_seeds(",".join(f"site{n}.com" for n in range(900)))[0]) == 900


def test_seeds_of_one_site_are_one_job(tmp_path):
    plan = make_plan(
        read_seeds("example.com,https://www.example.com,example.com/a,shop.example.com"),
        Brief(),
        tmp_path,
    )
    assert [(job.name, job.scope) for job in plan.jobs] == [
        ("example.com", "site"),
        ("example.com/a", "section"),
        ("shop.example.com", "section"),
    ]
    assert len({job.path for job in plan.jobs}) == 3


@given(
    st.sampled_from(",;\t|"), st.lists(st.text("ab ,;|\"'é", max_size=8), min_size=1, max_size=5)
)
def test_any_table_that_csv_writes(tmp_path_factory, separator, notes):
    out = io.StringIO()
    rows = [("note", "url"), *((note, f"site{n}.com") for n, note in enumerate(notes))]
    csv.writer(out, delimiter=separator).writerows(rows)
    seeds, _ = from_file(tmp_path_factory.mktemp("seeds"), out.getvalue())
    assert [seed.url for seed in seeds] == [f"https://site{n}.com/" for n in range(len(notes))]


@given(st.lists(st.sampled_from([*'a.,;\t"#/:@ \n\r\0[', "url", "a.com", "http://", "1"])))
def test_any_text_gives_seeds_or_a_clear_error(tmp_path_factory, parts):
    try:
        seeds, _ = from_file(tmp_path_factory.mktemp("seeds"), "".join(parts))
    except InputError:
        return
    assert all(seed.url.startswith(("http://", "https://")) for seed in seeds)


def test_shards_are_by_site_and_a_further_one_moves_few():
    listed = read_seeds(",".join(f"site{n}.com,shop.site{n}.com/a" for n in range(400)))
    four, five = (
        [{it.url for it in listed.shard(f"{n}/{of}").seeds} for n in range(1, of + 1)]
        for of in (4, 5)
    )
    assert sum(map(len, four)) == len(set().union(*four)) == 800
    assert all(140 < len(share) < 260 and len(share) % 2 == 0 for share in four)
    assert all(new <= old for old, new in zip(four, five, strict=False))
    with pytest.raises(InputError, match="2/8"):
        listed.shard("0/4")


def test_utf_8_in_several_scripts(tmp_path):
    (tmp_path / "seeds.csv").write_text("url,ref\na.com,café-17\nb.com,隔挫仓狂\n", "utf-8")
    assert [it.ref for it in read_seeds(str(tmp_path / "seeds.csv")).seeds] == [
        "café-17",
        "隔挫仓狂",
    ]
