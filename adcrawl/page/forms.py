"""Tell what each form is for, from its fields, and what sending a search would ask for."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from selectolax.lexbor import LexborNode

from adcrawl.page.outline import Outline, Span
from adcrawl.page.urls import resolve

MAX_CHOICES = 100
_SEARCH = re.compile(
    r"search|filter|find|(?<!en)query|keyword|such|busca|cherch|cerca|zoek|szukaj|hled|pesquis"
    r"|поиск|найти|^[qsk]$",
    re.I,
)
_EMAIL = re.compile(r"mail|newsletter|subscri", re.I)
_PERSONAL = re.compile(r"phone|\btel\b|tel[eé]f|mobile?\b|message|mensaje|nachricht|comment", re.I)
_SORTS = re.compile(r"sort|order_?by|per_?page|^limit$", re.I)
_NO_SEARCH = re.compile(
    r"^add|log-?_?in|auth|open_?id|regist|calc|conver|lang|style|pagina|^page$|url$", re.I
)
_SAVES = re.compile(r"(?<![a-z])(?:save|alert|subscribe|delete)", re.I)
_PAGE = re.compile(r"pag(?:e|ina)[-_]?\w{0,6}|seite|offset|start", re.I)
_BASKET = re.compile(r"cart|basket|qty|quantity|warenkorb|panier|carrito", re.I)


@dataclass(frozen=True, slots=True)
class Form:
    type: str
    """search, login, registration, contact, newsletter, basket or other."""
    span: Span
    """Its labels and choices."""
    html: str
    """Kept only for a form that is safe to send."""
    turns: tuple[tuple[str, str], ...] = ()
    """The name and value of each button that turns a page of results."""

    @property
    def is_bare(self) -> bool:
        """It is a mere box, with no labels or choices, which searches nothing in particular."""
        return self.span[1] - self.span[0] < 40


class Submission(NamedTuple):
    action: str
    query: str
    is_post: bool
    choices: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """The name and the values of each select."""

    @property
    def url(self) -> str:
        return self.action if self.is_post else f"{self.action.partition('?')[0]}?{self.query}"

    @property
    def form(self) -> tuple[str, frozenset[str]]:
        """The same for one form on every page, whatever its hidden fields hold."""
        return self.action.partition("?")[0], frozenset(dict(parse_qsl(self.query, True)))

    def choosing(self, name: str, value: str) -> "Submission":
        pairs = [pair for pair in parse_qsl(self.query, True) if pair[0] != name]
        return Submission(self.action, urlencode([*pairs, (name, value)]), self.is_post)


def read_forms(outline: Outline) -> tuple[Form, ...]:
    forms = []
    for number in outline.all("form"):
        node = outline.nodes[number]
        kind, says_search = _kind(node)
        # A guess will do for GET, which changes nothing.
        is_safe = kind == "search" and (says_search or node.attrs.sget("method").lower() != "post")
        turns = _turns(node) if kind in ("search", "other") else ()
        forms.append(
            Form(kind, outline.span(number), ((is_safe or turns) and node.html) or "", turns)
        )
    return tuple(forms)


def submission_of(form: Form, base: str) -> Submission | None:
    """The form as it stands. Only a search is ever sent."""
    if (
        not form.html
        or not (sent := _sent(form.html))
        or not (action := resolve(base, sent.action))
    ):
        return None
    return sent._replace(action=action)


def page_turns(form: Form, base: str) -> list[Submission]:
    sent = submission_of(form, base) if form.turns else None
    return [sent.choosing(*turn) for turn in form.turns] if sent else []


def _turns(form: LexborNode) -> tuple[tuple[str, str], ...]:
    buttons = (it.attrs for it in form.css("button[name][value], input[type=submit][name]"))
    pairs = ((it.sget("name"), it.sget("value")) for it in buttons)
    return tuple(pair for pair in pairs if _PAGE.fullmatch(pair[0]) and pair[1].isdecimal())


@lru_cache(maxsize=256)  # a site has the same form on every page
def _sent(html: str) -> Submission | None:
    from form2request import form2request
    from lxml.html import fromstring

    try:
        form = fromstring(html, base_url="http://a/")
        action, is_post = (
            form.attrib.pop("action", ""),
            form.attrib.pop("method", "").lower() == "post",
        )
        query = form2request(form, click=False).url.partition("?")[2]
    except ValueError:
        return None
    if "__VIEWSTATE" in query:  # such a form is a whole page, and does what was last clicked
        return None
    selects = [select for select in form.iter("select") if select.name]
    choices = [(it.name, tuple(filter(None, it.value_options))[:MAX_CHOICES]) for it in selects]
    return Submission(action, query, is_post, tuple(choices))


def _kind(form: LexborNode) -> tuple[str, bool]:
    """And whether it says that it searches."""
    fields: Counter[str] = Counter()
    names = [form.attrs.sget(name) for name in ("action", "id", "class", "name", "role")]
    buttons, is_named = [], True
    for field in form.css("input, select, textarea, button"):
        attributes = field.attrs
        kind = (attributes.sget("type") or "text").lower() if field.tag == "input" else field.tag
        if kind in ("submit", "button"):
            buttons.append(attributes.sget("value") or field.text()[:40])
        if kind not in ("hidden", "button"):
            name = attributes.sget("name") or attributes.sget("id")
            is_named &= bool(name) or kind != "select"
            names += name, attributes.sget("placeholder")
            if kind == "text":
                name += f" {attributes.sget('placeholder')} {_label_of(field, form)}"
            if kind == "text" and (_EMAIL.search(name) or "newsletter" in names[0]):
                kind = "email"
            fields["tel" if kind == "text" and _PERSONAL.search(name) else str(kind)] += 1
    says_search = bool(fields["search"]) or any(map(_SEARCH.search, names + buttons))
    is_post = form.attrs.sget("method").lower() == "post"
    if fields["password"]:
        kind = "login" if fields["password"] == 1 and fields["text"] < 3 else "registration"
    elif fields["textarea"] or fields["tel"] or fields["file"]:
        kind = "contact"
    elif fields["email"]:
        kind = "newsletter" if fields["text"] < 3 else "contact"
    elif any(map(_BASKET.search, [names[0], *buttons] if says_search else names + buttons)) and (
        is_post or not says_search
    ):
        kind = "basket"
    else:
        looks_like_one = (fields["select"] > 1 and is_named) or (
            not is_post and fields["text"] and is_named
        )
        is_search = says_search or (fields["select"] and any(map(_SORTS.search, names)))
        is_search = is_search or (looks_like_one and not any(map(_NO_SEARCH.search, names)))
        is_search = is_search and not any(map(_SAVES.search, [*names[:2], *buttons[:1]]))
        kind = "search" if is_search and fields.keys() - {"submit"} else "other"
    return kind, says_search


def _label_of(field: LexborNode, form: LexborNode) -> str:
    if field.parent and field.parent.tag == "label":
        return field.parent.text()[:60]
    its = field.attrs.get("id")
    labels = (it for it in form.css("label[for]")[:40] if it.attrs["for"] == its) if its else ()
    return next((it.text()[:60] for it in iter(labels)), field.attrs.sget("aria-label"))
