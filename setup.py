"""`scrapyd-deploy` builds its egg with this file. All else is in pyproject.toml."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["adcrawl*"]), "adcrawl.models"],
    package_dir={"adcrawl.models": "models"},
)
