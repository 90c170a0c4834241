"""Courses for the tests: one is made by `fitline init`, and each test gets its own copy."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already use every core

import pytest

import classroom
from autograder.build.new_course import init_course


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    """Only for reading."""
    return init_course(tmp_path_factory.mktemp("pristine") / "course")


@pytest.fixture
def course(pristine, tmp_path):
    return classroom.copy_course(pristine, tmp_path / "course")
