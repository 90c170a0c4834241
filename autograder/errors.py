"""What commands tell their user when something is wrong."""


class FitlineError(Exception):
    """Something the user can put right. The message names the cause and is shown as it is."""


class Damage(FitlineError):
    """A file of the course is missing or unusable, and `fitline init` can mend that."""


def printable(line: str) -> str:
    """So that a student's name can't steer the terminal."""
    return "".join(c if c.isprintable() else " " for c in line)
