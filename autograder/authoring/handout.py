"""What goes to students beside a lesson's notebook, and the zip that holds it all."""

import io
import zipfile
from collections.abc import Collection, Iterator
from pathlib import Path

import fitline

REQUIREMENTS = """\
anywidget>=0.9
ipywidgets>=7.7
jupyterlab>=4.2
matplotlib>=3.8
numpy>=2.0
"""


def package_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        hidden = any(
            part.startswith((".", "__pycache__")) for part in path.relative_to(folder).parts
        )
        if path.is_file() and not hidden:
            yield path


def companions(answers: Collection[str]) -> dict[str, bytes]:
    """The helper, with the checks for these answers only, and the requirements."""
    helper = Path(fitline.__path__[0])
    return {
        path.relative_to(helper.parent).as_posix(): path.read_bytes()
        for path in package_files(helper)
        if path.parent.name != "tables" or path.stem in answers
    } | {"requirements.txt": REQUIREMENTS.encode()}


def zipped(files: dict[str, bytes], executable: Collection[str] = ()) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, compresslevel=3)
    return content.getvalue()


def handout(release: Path) -> bytes:
    """One folder for each lesson, so that a student can unpack them side by side."""
    return zipped(
        {p.relative_to(release.parent).as_posix(): p.read_bytes() for p in package_files(release)}
    )
