"""Runs students' code in confined processes. The side that runs it never imports `solutions`."""
