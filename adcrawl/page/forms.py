"""Tell what each form is for, from its fields."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from selectolax.lexbor import LexborNode

from adcrawl.page.outline import Outline, Span
from adcrawl.page.urls import resolve

_SEARCH = re.compile(r"search|filter|find|query|keyword|such|busca|cherch|cerca|zoek|^[qsk]$", re.I)
_EMAIL = re.compile(r"e-?mail|newsletter|subscri", re.I)
_BASKET = re.compile(r"cart|basket|qty|quantity|warenkorb|panier|carrito", re.I)


@dataclass(frozen=True, slots=True)
class Form:
    type: str
    """search, login, registration, contact, newsletter, basket or other."""
    span: Span
    """Its labels and choices."""
    html: str
    """Kept only for a form that is safe to send."""

    @property
    def is_bare(self) -> bool:
        """It is a mere box, with no labels or choices, which searches nothing in particular."""
        return self.span[1] - self.span[0] < 40


def read_forms(outline: Outline) -> tuple[Form, ...]:
    forms = []
    for number in outline.all("form"):
        node = outline.nodes[number]
        kind = _kind(node)
        is_safe = kind == "search" and node.attrs.sget("method").lower() in ("", "get")
        forms.append(Form(kind, outline.span(number), (is_safe and node.html) or ""))
    return tuple(forms)


def results_address(form: Form, base: str) -> str | None:
    """Where the form leads when it is sent as it stands. Only a search by GET is ever sent."""
    if not form.html or not (sent := _sent(form.html)):
        return None
    action, query = sent
    target = resolve(base, action)
    return target and resolve(target, f"?{query}")


@lru_cache(maxsize=256)  # a site has the same form on every page
def _sent(html: str) -> tuple[str, str] | None:
    from form2request import form2request
    from lxml.html import fromstring

    try:
        form = fromstring(html, base_url="http://a/")
        action = form.attrib.pop("action", "")
        return action, form2request(form, click=False).url.partition("?")[2]
    except ValueError:
        return None


def _kind(form: LexborNode) -> str:
    fields: Counter[str] = Counter()
    names = [form.attrs.sget(name) for name in ("action", "id", "class", "name", "role")]
    for field in form.css("input, select, textarea"):
        attributes = field.attrs
        kind = (attributes.sget("type") or "text").lower() if field.tag == "input" else field.tag
        if kind != "hidden":
            name = attributes.sget("name") or attributes.sget("id")
            names += name, attributes.sget("placeholder")
            fields["email" if kind == "text" and _EMAIL.search(name) else str(kind)] += 1
    if fields["password"]:
        return "login" if fields["password"] == 1 and fields["text"] < 3 else "registration"
    if fields["textarea"] or fields["tel"] or fields["file"]:
        return "contact"
    if fields["email"]:
        return "newsletter" if fields["text"] < 3 else "contact"
    if fields["search"] or any(map(_SEARCH.search, names)):
        return "search"
    if any(map(_BASKET.search, names)):
        return "basket"
    is_get = form.attrs.sget("method").lower() != "post"
    return "search" if fields["select"] > 1 or (is_get and fields["text"]) else "other"
