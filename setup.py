"""`scrapyd-deploy` builds its egg with this file. All else is in pyproject.toml."""

from setuptools import find_namespace_packages, setup

setup(
    packages=[
        *find_namespace_packages(include=["adcrawl*"], exclude=["*.__pycache__"]),
        "adcrawl.models",
    ],
    package_dir={"adcrawl.models": "models"},
)
