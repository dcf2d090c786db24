"""CSV for spreadsheets: a column for each field of the records, and crawled text stays text."""

import json
from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exporters import CsvItemExporter
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from adcrawl.spiders.adc import AdcSpider

MAX_CELL = 32_767
"""Excel breaks the row at a longer text."""


class SpreadsheetExporter(CsvItemExporter):
    def __init__(self, file: BytesIO, record_columns: Sequence[str] = (), **kwargs: Any) -> None:
        super().__init__(file, **kwargs)
        self._record_columns = record_columns

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: BytesIO, **kwargs: Any) -> Self:
        kwargs["encoding"] = spreadsheet_encoding(crawler.settings) or kwargs.get("encoding")
        spider = crawler.spider
        return cls(
            file, spider.plan.record_columns if isinstance(spider, AdcSpider) else (), **kwargs
        )

    def export_item(self, item: Any) -> None:
        row = ItemAdapter(item).asdict()
        record = row.get("record") or {}
        for name in self._record_columns:
            row[f"record_{name}" if name in row else name] = record.get(name)
        if "record" in row:
            row["record"] = row.pop("record")
        super().export_item(row)

    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        if isinstance(value, list) and name not in ("price_history", "passages"):
            value = " | ".join(map(str, value))
        elif isinstance(value, dict | list):
            value = json.dumps(value, ensure_ascii=False)
        elif isinstance(value, float) and value.is_integer():
            return int(value)
        if not isinstance(value, str):
            return value
        is_formula = value.startswith(("=", "+", "-", "@", "\t", "\r"))
        return ("'" * is_formula + value)[:MAX_CELL]


def spreadsheet_encoding(settings: BaseSettings) -> str | None:
    """None if the user has chosen one. Without the mark, Excel reads UTF-8 as Windows-1252."""
    is_set = (settings.getpriority("FEED_EXPORT_ENCODING") or 0) > SETTINGS_PRIORITIES["project"]
    is_set |= any(feed.get("encoding") for feed in settings.getdict("FEEDS").values())
    return None if is_set else "utf-8-sig"
