"""All that a page says of its item, from every source, in one flat form."""

from adcrawl.page.clues.clue import Clue, Source, Trait

__all__ = ["Clue", "Source", "Trait"]
