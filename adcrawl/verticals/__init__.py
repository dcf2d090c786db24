"""What the product knows about each vertical: ontologies, and how to recognise them in text."""

from adcrawl.verticals.catalogue import AUTO, SHIPPED, Catalogue, load_catalogue

__all__ = ["AUTO", "SHIPPED", "Catalogue", "load_catalogue"]
