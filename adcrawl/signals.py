"""Signals that adcrawl's components send one another. Each passes ``site``."""

site_opened = object()
site_ended = object()
"""Its lines are in the feed and its report is final."""
page_held = object()
