"""Keeps results in nbgrader's own gradebook, and reads back the grades that stand."""

from autograder.gradebook.grades import current_grades

__all__ = ["current_grades"]
