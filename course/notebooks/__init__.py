"""The student notebooks, written by `python -m autograder.build`."""
