"""Finds each submission's notebook and takes the student's own code and text from it."""
