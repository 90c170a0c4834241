"""Learning management systems: their file names, their gradebooks, and what goes back to them."""

from autograder.lms.feedback import zip_feedback
from autograder.lms.filling import export
from autograder.lms.matching import class_list
from autograder.lms.roster import read_roster
from autograder.lms.summary import ExportSummary

__all__ = ["ExportSummary", "class_list", "export", "read_roster", "zip_feedback"]
