"""Tell what a page says from what differs at each visit: times, counters and tokens."""

import re

_UNITS = (
    "sec|sek|seg|min|hour|hr|heure|hora|or[ae]|stund|std|uur|uren|tim|god|hod|час|мин|day|jour"
    "|d[ií]a|giorn|tag|dag|dn[iyeí]|дн|ден|week|woche|semaine|semana|settiman|wek|veck|tyg|нед"
    "|month|mois|mes|monat|maand"
)
_COUNTED = (
    "views?|visits?|visitors?|viewers?|watch\\w+|people|hits|aufrufe|vues|visitas|visite|bekeken"
    "|wyświetle\\w+|просмотр\\w*"
)
_PASSING = re.compile(
    rf"\d{{4}}-\d\d-\d\dT[\d:.+Z-]+|\b\d\d?:\d\d(?::\d\d)?\b|\b1[6-9]\d{{8}}(?:\d{{3}}|\.\d+)?\b"
    rf"|\b(?:\d+|an?) ?(?:(?:{_UNITS})\w{{0,4}}|[smhdw](?= ago))\b(?: ago| geleden| temu| назад)?"
    rf"|\b\d[\d,.]* (?:{_COUNTED})\b|\b(?:{_COUNTED}):? \d[\d,.]*"
    r"|\b(?:just now|today|yesterday|heute|gestern|aujourd.hui|hier|hoy|ayer|oggi|ieri|vandaag"
    r"|gisteren|сегодня|вчера)\b",
    re.I,
)
_DATE = re.compile(
    r"\b\d{4}[-./]\d\d?[-./]\d\d?|\b\d\d?[-./]\d\d?[-./]\d{2,4}\b"
    r"|\b(?:\d\d?\w{0,2}\.? \w{3,10}\.?|\w{3,9}\.? \d\d?\w{0,2}),? 20\d\d\b"
)
_TOKEN = re.compile(
    r"(?=[\w-]*\d)(?=[\w-]*[a-zA-Z])[0-9a-fA-F-]{8,}|\w{20,}"
    r"|(?=\w*\d\w*\d|(?=\w*[a-z])\w+[A-Z]\w*[A-Z])[a-zA-Z0-9_]{10,}"
)
_LONG_WORD = re.compile(r"[\w-]{8,}")
_IN_ADDRESS = re.compile(r"(?<=[=/(])[\w-]{8,}")


def is_token(value: str) -> bool:
    """It looks random."""
    return 8 <= len(value) < 2000 and bool(_TOKEN.fullmatch(value))


def without_tokens(url: str) -> str:
    return _IN_ADDRESS.sub(_unless_token, url)


def steady(text: str) -> str:
    """Without dates, times, ages such as "3 days ago", counts of visitors, and tokens."""
    return _LONG_WORD.sub(_unless_token, _DATE.sub("", _PASSING.sub("", text)))


def _unless_token(word: re.Match[str]) -> str:
    return "" if is_token(word[0]) else word[0]
