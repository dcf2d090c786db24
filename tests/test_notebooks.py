"""The notebooks run on the demo site, and are committed with their results."""

import nbformat
import pytest
from conftest import ROOT
from nbclient import NotebookClient


def plots(notebook):
    outputs = (it for cell in notebook.cells for it in cell.get("outputs", ()))
    return sum("image/png" in it.get("data", {}) for it in outputs)


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda it: it.stem)
def test_a_notebook_runs(path, monkeypatch):
    monkeypatch.delenv("ADC_CORPUS", raising=False)
    notebook = nbformat.read(path, 4)
    committed = plots(notebook)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": path.parent}}).execute()
    assert plots(notebook) == committed > 0
