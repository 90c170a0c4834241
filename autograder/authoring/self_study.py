"""`fitline learn`: a folder of all the lessons, for someone working alone."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import fitline_notebooks


def copy_lessons(folder: Path) -> tuple[list[Path], list[Path]]:
    """The notebooks that were copied, and those that were there already and are left alone."""
    folder.mkdir(parents=True, exist_ok=True)
    copied, kept = [], []
    for notebook in sorted(Path(fitline_notebooks.__path__[0]).glob("*.ipynb")):
        target = folder / notebook.name
        if os.path.lexists(target):
            kept.append(target)
        else:
            copied.append(shutil.copyfile(notebook, target))
    return copied, kept


def open_lab(notebook: Path, options: Sequence[str]) -> int:
    as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [sys.executable, "-m", "jupyterlab", notebook.name, *as_root, *options]
    with subprocess.Popen(command, cwd=notebook.parent) as lab:
        while True:
            try:
                return lab.wait()
            except KeyboardInterrupt:
                pass  # JupyterLab gets it too, and asks whether to stop
