"""The instructor's rules for a course: points, partial credit, due dates and limits."""

from autograder.gradebook.policy.loading import Names, course_policy, load_outline, load_policy
from autograder.gradebook.policy.rules import Policy
from autograder.gradebook.policy.starter import template

__all__ = ["Names", "Policy", "course_policy", "load_outline", "load_policy", "template"]
