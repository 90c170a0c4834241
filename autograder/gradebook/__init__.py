"""Results, marks and the policy, and the one function that makes a grade of them."""

from autograder.gradebook.book import Book, open_book
from autograder.gradebook.grade import Grade, Item, grade_of
from autograder.gradebook.records import Facts, Record

__all__ = ["Book", "Facts", "Grade", "Item", "Record", "grade_of", "open_book"]
