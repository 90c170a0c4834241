"""`python -m autograder` is `fitline`, for where scripts aren't on PATH."""

from autograder.cli import main

main(prog_name="fitline")
