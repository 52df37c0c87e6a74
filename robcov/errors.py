"""The one kind of error that the interfaces show to users without a traceback."""


class RobcovError(ValueError):
    """A request that cannot be met. The message is one line that names the cause and the remedy.

    Examples
    --------
    >>> issubclass(robcov.RobcovError, ValueError)
    True
    """
