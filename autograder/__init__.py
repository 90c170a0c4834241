"""Builds the course and grades it: collect → intake → run → judge → record → report."""
