"""A vertical's trained model: one JSON file, named after it."""

import json
from dataclasses import asdict, dataclass
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from adcrawl.classify.trees import Tree
from adcrawl.classify.tuning import Tuning
from adcrawl.errors import InputError

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Trained:
    sites: int
    """How many sites the detail pages that it was trained on came from."""
    trees: dict[str, Tree]
    """Those of the three that there were enough examples for."""
    tuning: Tuning | None = None

    def save(self, path: Path) -> None:
        data = {"format": FORMAT_VERSION, **asdict(self)}
        path.write_text(json.dumps(data, ensure_ascii=False) + "\n", "utf-8")

    @classmethod
    def load(cls, path: Traversable) -> "Trained":
        try:
            data = json.loads(path.read_bytes())
            if data["format"] > FORMAT_VERSION:
                raise InputError(f"{path} was written by a newer release of adcrawl")
            return cls(data["sites"], data["trees"], data["tuning"] and Tuning(**data["tuning"]))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is not a model that `scrapy train` wrote: {error}") from None


def shipped_models() -> Traversable:
    """A wheel or an egg has `models/` inside the package; a checkout has it beside."""
    packaged = files("adcrawl") / "models"
    return packaged if packaged.is_dir() else Path(__file__).parents[2] / "models"


def load_trained(names: list[str], own_folder: str) -> dict[str, Trained]:
    """The model of each vertical that has one. The user's own goes before the shipped one."""
    folders = [shipped_models()]
    if own_folder:
        if not Path(own_folder).expanduser().is_dir():
            raise InputError(f"ADC_MODELS is {own_folder}, which is not a folder")
        folders.append(Path(own_folder).expanduser())
    paths = {
        n: path for folder in folders for n in names if (path := folder / f"{n}.json").is_file()
    }
    return {name: Trained.load(path) for name, path in paths.items()}
