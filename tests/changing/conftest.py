"""Here every command runs from an installed wheel, with no checkout in reach."""

import shutil
import sys

import pytest

from installing import run, wheel_in


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    top = tmp_path_factory.mktemp("wheel")
    run(
        sys.executable, "-m", "pip", "install", "--no-deps", "--target", top / "site", wheel_in(top)
    )
    return top / "site"


@pytest.fixture(autouse=True)
def installed(site, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(site))
    monkeypatch.setenv("PYTHONSAFEPATH", "1")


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
