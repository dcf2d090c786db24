import json
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adcrawl.extract import Extractor, Sheet, schema_of
from adcrawl.page import parse
from adcrawl.verticals import SHIPPED, load_catalogue

PAGES = tomllib.loads((Path(__file__).parent / "records.toml").read_text("utf-8"))


def records(bodies, vertical="real_estate", url="https://example.com/item", lang="en"):
    schema = schema_of(*load_catalogue(vertical))
    sheets = [Sheet.of(parse(url, f'<html lang="{lang}">{body}'), schema) for body in bodies]
    extractor = Extractor(schema, sheets)
    return [extractor.record(Sheet.decoded(sheet.encoded())) for sheet in sheets]


def price(text, vertical="real_estate", **options):
    (record,) = records([f'<h1>The item</h1><p class="price">{text}</p>'], vertical, **options)
    return record.get("price"), record.get("currency")


@pytest.mark.parametrize("name", PAGES)
def test_page(name):
    case = PAGES[name]
    options = {key: case[key] for key in ("vertical", "url", "lang") if key in case}
    (record,) = records([case["html"]], **options)
    assert {field: record.get(field) for field in case["record"]} == case["record"]
    assert record.keys().isdisjoint(case.get("absent", ()))


@pytest.mark.parametrize(
    ("text", "suffix", "lang", "expected"),
    [
        ("3.350 €", "es", "es", (3350, "EUR")),
        ("1 299,00 zł", "pl", "pl", (1299, "PLN")),
        ("Fr. 25'900", "ch", "de", (25900, "CHF")),
        ("$1.2M", "com", "en", (1_200_000, "USD")),
        ("$1.125M", "co.nz", "en", (1_125_000, "NZD")),
        ("1,25 Mio. €", "de", "de", (1_250_000, "EUR")),
        ("₹ 45 lakh", "com", "en", (4_500_000, "INR")),
        ("Rs 1,25,00,000", "pk", "en", (12_500_000, "PKR")),
        ("2.5 Cr", "in", "en", (25_000_000, "INR")),
        ("3,480万円", "jp", "ja", (34_800_000, "JPY")),
        ("1億2,000万円", "jp", "ja", (120_000_000, "JPY")),
        ("3,5 tỷ", "vn", "vi", (3_500_000_000, "VND")),
        ("R$ 450.000,00", "com.br", "pt", (450_000, "BRL")),
        ("R 1 850 000", "co.za", "en", (1_850_000, "ZAR")),
        ("$2,300,000", "com.mx", "es", (2_300_000, "MXN")),
        ("US$ 180.000", "com.ar", "es", (180_000, "USD")),
        ("$450,000 CAD", "com", "en", (450_000, "CAD")),
        ("$ 95.000.000", "com", "es", (95_000_000, None)),
        ("2 495 000 kr", "no", "nb", (2_495_000, "NOK")),
        ("KWD 350.500", "com.kw", "en", (350.5, "KWD")),
        ("126 triệu đồng/m2", "vn", "vi", (None, None)),
        ("4 200 €/m²", "fr", "fr", (None, None)),
    ],
)
def test_notation(text, suffix, lang, expected):
    assert price(text, url=f"https://example.{suffix}/item", lang=lang) == expected


@given(
    st.integers(1, 10**9),
    st.sampled_from([None, 0, 5, 99]),
    st.sampled_from([(",", "."), (".", ","), ("\N{NARROW NO-BREAK SPACE}", ","), ("'", ".")]),
    st.sampled_from(["€{}", "{} €", "EUR {}", "{}\N{NO-BREAK SPACE}EUR"]),
)
def test_any_amount_in_any_notation(whole, cents, marks, form):
    written = f"{whole:,}".replace(",", marks[0]) + (
        "" if cents is None else f"{marks[1]}{cents:02}"
    )
    assert price(form.format(written), "products") == (round(whole + (cents or 0) / 100, 2), "EUR")


@pytest.mark.parametrize(
    ("others", "expected"), [(["1.250.000", "12,50", "980"], 3350), (["12.50", "1,299.00"], 3.35)]
)
def test_the_site_decides_what_a_separator_means(others, expected):
    pages = [f"<h1>Part {n}</h1><p>€{it}</p>" for n, it in enumerate(["3.350", *others])]
    assert records(pages, "products")[0]["price"] == expected


def test_the_site_decides_the_order_of_a_date():
    dates = ["04/03/2026", "04/27/2026"]
    pages = [f"<h1>Job {n}</h1><p>Posted: {date}</p>" for n, date in enumerate(dates)]
    assert [it["date_posted"] for it in records(pages, "jobs")] == ["2026-04-03", "2026-04-27"]


def test_what_is_the_same_on_every_page_is_the_sites():
    pages = [
        f"""<meta name="description" content="The best homes on the coast, since 1950.">
        <h1>Harbour Homes</h1><h2>{n} Mill Lane</h2><p>Homes from £99,000</p>
        <p>{f"£{n}50,000" if n else ""}</p><img src="/team.jpg"><img src="/home{n}.jpg">
        <p>Phone: 01632 960000</p><p>Heating: {"gas" if n % 2 else "oil"}</p>"""
        for n in range(6)
    ]
    first, second, *_ = records(pages)
    assert "price" not in first
    assert "description" not in second
    assert (second["title"], second["price"]) == ("1 Mill Lane", 150_000)
    assert second["images"] == ["https://example.com/home1.jpg"]
    assert second["attributes"] == {"Heating": "gas"}


def test_a_shop_with_one_price_keeps_it():
    data = '{"@type": "Product", "offers": {"price": 25, "priceCurrency": "USD"}}'
    pages = [
        f'<script type="application/ld+json">{data}</script><h1>Shirt {n}</h1><p class="price">$25'
        for n in range(6)
    ]
    assert {record["price"] for record in records(pages, "products")} == {25}


def test_a_place_is_learned_from_the_pages_that_agree_in_each_template():
    def page(n, box):
        title = f"{1 + n % 4} bedroom house" if n % 5 else "A house"
        return (
            f"<h1>{title}, {n} Mill Lane</h1>{box.format(1 + n % 4)}<p><b class=k>{n + 7}</b></p>"
        )

    boxes = ["<div class=a><b class=x>{}</b></div>", "<section><u class=y>{}</u></section>"]
    pages = [page(n, box) for box in boxes for n in range(6)]
    assert "bedrooms" not in records(pages[:1])[0]
    assert [it["bedrooms"] for it in records(pages)] == [1 + n % 4 for n in range(6)] * 2


_KEYS = st.sampled_from(
    ["@type", "price", "name", "value", "label", "image", "geo", "lat", "sku", "@graph", "date", ""]
)
_TEXTS = st.text("0123456789 .,-/:€$%km²億٣\ud83d<>&{}", max_size=14)
_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | _TEXTS,
    lambda parts: st.lists(parts, max_size=4) | st.dictionaries(_KEYS, parts, max_size=5),
)


@given(st.sampled_from(SHIPPED), _JSON, st.lists(_TEXTS, max_size=6))
def test_any_data_gives_a_record_that_a_feed_can_hold(vertical, data, texts):
    pieces = "".join(
        f"<p><b>Price:</b><span>{text.encode(errors='replace').decode()}" for text in texts
    )
    scripts = (
        f"<script {it}>{json.dumps(data)}</script>"
        for it in ("type=application/ld+json", "id=__NUXT_DATA__")
    )
    (record,) = records([f"{''.join(scripts)}<h1>The item</h1>{pieces}"], vertical)
    assert json.loads(json.dumps(record, allow_nan=False, ensure_ascii=False).encode()) == record


def test_fields_of_a_users_own_vertical(tmp_path):
    (tmp_path / "boats.toml").write_text(
        """[objects.berths]\nparticipation = "0:1:1"\nvalues = "# berths"
        [fields.price]
        [fields.berths]\ntype = "integer"\nobjects = "berths"
        [fields.keel]\ntype = "choice"\nlabels = "keel"
        choices.twin = "bilge, twin"\nchoices.fin = "fin"
        """
    )
    page = "<h1>Centaur</h1><p>£6,500</p><p>5 berths</p><p>Keel: Bilge</p>"
    (record,) = records([page], str(tmp_path / "boats.toml"))
    assert (record["price"], record["berths"], record["keel"]) == (6500, 5, "twin")
