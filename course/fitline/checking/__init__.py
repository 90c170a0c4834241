"""Judges an answer by what it does. The notebook, nbgrader and the batch grader all use this."""
