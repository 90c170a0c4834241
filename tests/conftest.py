"""Courses for the tests: one is made by `fitline init`, and each test gets its own copy."""

import os
from unittest.mock import patch

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already use every core

import pytest

import classroom
from autograder.authoring.new_course import init_course


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    """Only for reading."""
    with patch("secrets.token_hex", return_value="5eed" * 8):  # the same hidden inputs every time
        return init_course(tmp_path_factory.mktemp("pristine") / "course")


@pytest.fixture
def course(pristine, tmp_path):
    return classroom.copy_course(pristine, tmp_path / "course")
