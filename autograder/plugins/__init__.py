"""Makes nbgrader's commands and formgrader give Fitline's grades, in Fitline's courses."""

from pathlib import Path
from typing import Any

from autograder.course import Course
from autograder.plugins import commands, exchange, lists, marking
from autograder.plugins.export import Export


def install(config: Any) -> None:
    """Called by the course's nbgrader_config.py."""
    root = config.Fitline.root = config.CourseDirectory.root
    if "?" in root or "%" in root:  # otherwise nbgrader's own, which follows --course-dir, is right
        config.CourseDirectory.setdefault("db_url", Course(Path(root)).database_url)
    config.ExportApp.plugin_class = Export
    commands.install()
    marking.install()
    lists.install()
    exchange.install()
