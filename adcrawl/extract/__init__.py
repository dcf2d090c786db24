"""Records: the typed fields of a detail page."""

from adcrawl.extract.layout import spread
from adcrawl.extract.records import Extractor, Value
from adcrawl.extract.schema import Schema, schema_of
from adcrawl.extract.sheet import Sheet, read_cards

__all__ = ["Extractor", "Schema", "Sheet", "Value", "read_cards", "schema_of", "spread"]
