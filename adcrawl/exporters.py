"""CSV in which crawled text stays text."""

import json
from collections.abc import Mapping
from typing import Any

from scrapy.exporters import CsvItemExporter


class SpreadsheetExporter(CsvItemExporter):
    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        if isinstance(value, dict | list):
            return json.dumps(value, ensure_ascii=False)
        if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
            return f"'{value}"  # a spreadsheet would run it as a formula
        return value
