"""The one kind of failure that is the user's to mend."""


class InputError(Exception):
    """A bad argument or file. Its message is a single line that names the cause."""
