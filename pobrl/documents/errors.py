"""The errors for a file that others can be summarized without."""

from summ_env.errors import InputError


class UnreadableError(InputError):
    """A file has no text to give. Beside other files that do, it costs only a notice."""


class SavedSummaryError(UnreadableError):
    """A file is an earlier result, and so no input."""
