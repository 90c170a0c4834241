"""Answers that try something, and a kernel that can't stop them by itself."""

from classroom import solved

LESSON = "01-model"
# Runs a command as on a kernel without Landlock.
WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""


def attempt(code):
    """An answer that is right only if `code` runs without an error."""
    source = f"def predict(x, w, b):\n    import os, sys, socket\n    {code}\n    return w * x + b"
    return solved(LESSON, predict=source)
