"""The instructor's rules for a course: points, partial credit, due dates and limits."""

from autograder.gradebook.policy.loading import load_policy
from autograder.gradebook.policy.rules import Policy
from autograder.gradebook.policy.starter import template

__all__ = ["Policy", "load_policy", "template"]
