"""Which parts of the thesis' toolbox take the place of ours."""

from collections.abc import Mapping
from typing import NamedTuple

from adcrawl.errors import InputError

TEXT_STEPS = ("tags", "cap", "groups", "pos", "stop", "stem")
CHOICES = {
    "analyser": ("words", "bigrams", "sbph", "osb"),
    "weights": ("tf", "df", "tfidf"),
    "selection": ("top", "chi2", "infogain"),
    "learner": ("density", "knn", "bayes", "svm"),
    "clusterer": ("cards", "urls", "lingo", "stc"),
    "preset": ("thesis",),
}


class Recipe(NamedTuple):
    text: str = "tags,cap,groups,stop,stem"
    analyser: str = "words"
    weights: str = "tfidf"
    selection: str = "top"
    features: int = 1000
    learner: str = ""
    """With none, a site's model is ours, on its templates."""
    clusterer: str = "cards"
    preset: str = ""

    @classmethod
    def of(cls, given: Mapping[str, str]) -> "Recipe | None":
        """From the settings that are not empty, by their names here. None if ours do all."""
        for name, choices in CHOICES.items():
            if given.get(name, choices[0]) not in choices:
                raise InputError(
                    f"ADC_{name.upper()} is {given[name]!r}: choose from {', '.join(choices)}"
                )
        steps = given.get("text", "").replace(",", " ").split()
        if not set(steps) <= {*TEXT_STEPS, "none"}:
            raise InputError(
                f"ADC_TEXT is {given['text']!r}: give none, or some of {','.join(TEXT_STEPS)}"
            )
        if not given.get("features", "1").isdecimal() or not int(given.get("features", 1)):
            raise InputError(f"ADC_FEATURES is {given['features']!r}, not a whole number from 1 up")
        recipe = cls(learner="svm" * bool(given.keys() - {"clusterer"}))
        if given.get("preset"):
            recipe = recipe._replace(text=",".join(TEXT_STEPS), clusterer="urls")
        recipe = recipe._replace(**given)  # type: ignore[arg-type]
        return None if recipe == cls() else recipe._replace(features=int(recipe.features))

    @property
    def steps(self) -> tuple[str, ...]:
        return tuple(it for it in TEXT_STEPS if it in self.text)
