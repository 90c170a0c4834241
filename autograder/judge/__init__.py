"""Judges a notebook's answers from outside the process that runs them."""
