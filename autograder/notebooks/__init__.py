"""Reads a notebook, and knows which of its cells are the course's."""
