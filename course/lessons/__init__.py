"""The lessons' only source, as jupytext percent files. docs/authors.md explains the markers."""
