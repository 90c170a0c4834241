"""The one error that commands show to their user."""


class FitlineError(Exception):
    """Something the user can put right. The message names the cause and is shown as it is."""
