"""Find and label the detail pages of listing sites, given only their domains."""

__version__ = "0.3.0"
ROBOT_NAME = "adcrawl"
"""What robots.txt and meta tags call this crawler."""
