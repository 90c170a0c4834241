"""One module for each exercise or concept question, named after it. Each sets DECLARATION."""
