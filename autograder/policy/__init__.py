"""The instructor's rules for a course: points, partial credit, due dates and limits."""

from autograder.policy.loading import load_policy
from autograder.policy.rules import Policy
from autograder.policy.starter import template

__all__ = ["Policy", "load_policy", "template"]
