"""Runs the example notebooks in Jupyter's kernel, and counts their figures."""

import os
import shutil
from pathlib import Path

import nbclient
import nbformat

shutil.copytree(Path(os.environ["SOURCE_DIR"], "examples/notebooks"), ".", dirs_exist_ok=True)
os.environ.update(IPYTHONDIR="ipython", JUPYTER_RUNTIME_DIR="jupyter")
for name, figures in (("shaking", 3), ("gradient", 1)):
    notebook = nbformat.read(f"{name}.ipynb", 4)
    nbclient.NotebookClient(notebook, timeout=200).execute()
    nbformat.write(notebook, f"{name}.ipynb")
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in data for data in shown) >= figures and any("text/html" in data for data in shown)
