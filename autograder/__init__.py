"""Builds the course and grades it: inbox → reading → sandbox → judge → gradebook → outputs."""
