"""Here every command runs from an installed wheel, with no checkout in reach."""

import shutil
import sys

import pytest

from installing import run


@pytest.fixture(autouse=True)
def installed(from_the_wheel):
    pass


@pytest.fixture
def another_fitline(site, tmp_path, monkeypatch):
    """Installs a copy of it with these replacements, by file, and these lessons rebuilt."""

    def install(edits, *lessons):
        other = shutil.copytree(site, tmp_path / "other-site")
        for name, edit in edits.items():
            path = other / name
            before = path.read_text("utf-8") if path.exists() else ""
            assert edit(before) != before
            path.write_text(edit(before), "utf-8")
        monkeypatch.setenv("PYTHONPATH", str(other))
        run(sys.executable, "-m", "autograder.build", *lessons)

    return install
