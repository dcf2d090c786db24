"""What the notebooks share. ADC_CORPUS names a labelled corpus; without it they take the demo's."""

import os
import sys
import tempfile
import tomllib
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from sklearn.metrics import precision_recall_fscore_support

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))
plt.rcParams.update(
    {
        "figure.figsize": (7, 2.8),
        "figure.dpi": 80,
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
)
pd.options.display.precision = 2
SCRATCH = tempfile.TemporaryDirectory()


def open_corpus():
    """Its folder, and its topics: those of ADC_TOPICS, which is like benchmarks/topics.toml."""
    from benchmarks.labelled import write_demo_corpus

    if given := os.environ.get("ADC_CORPUS"):
        topics = Path(os.environ.get("ADC_TOPICS", ROOT / "benchmarks" / "topics.toml"))
        return Path(given), tomllib.loads(topics.read_text("utf-8"))["topics"]
    return Path(SCRATCH.name), write_demo_corpus(Path(SCRATCH.name))


def scores(true, said):
    figures = precision_recall_fscore_support(true, said, average="binary", zero_division=0)
    return dict(zip(("precision", "recall", "F1"), figures[:3], strict=True))


def with_mean(table):
    return pd.concat([table, table.mean().to_frame("mean").T])
