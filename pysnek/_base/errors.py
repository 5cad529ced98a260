"""The exceptions that are pysnek's own.

They derive from no builtin error but Exception. A library that is given a pool's `map` may take a TypeError or a
RuntimeError for a fault of another kind, and replace it with a message of its own.
"""


class Unsupported(Exception):
    """The task used something that pysnek lacks. The task cannot catch it."""


class StepLimitExceeded(Exception):
    """The task took more than `max_steps`. The task cannot catch it."""


class Timeout(Exception):
    """The call's `timeout` came before the task finished."""


class ResultError(Exception):
    """The task's value cannot travel to the caller."""


class CaptureError(Exception):
    """The function or an input refers to something that cannot travel to the tasks."""


class BackendError(Exception):
    """The backend cannot be used."""


class InitializerFailed(Exception):
    """Its argument is what the initializer of a Pool or an Executor raised. They do not let it escape."""


def catchable(error: BaseException) -> BaseException:
    """Makes a task's error safe to raise in the caller.

    An error such as SystemExit would get past the caller's `except Exception`, so it is given that base class too.
    """
    if isinstance(error, Exception):
        return error
    cls = type(error)
    members = {"__module__": cls.__module__, "__qualname__": cls.__qualname__}
    both: type[BaseException] = type(cls.__name__, (Exception,) if cls is BaseException else (cls, Exception), members)
    if isinstance(error, BaseExceptionGroup):
        made = both(error.message, list(map(catchable, error.exceptions)))
    else:
        made = BaseException.__new__(both, *error.args)
        (SystemExit if isinstance(error, SystemExit) else BaseException).__init__(made, *error.args)
    vars(made).update(vars(error))
    return made.with_traceback(error.__traceback__)


for _class in (Unsupported, StepLimitExceeded, Timeout, ResultError, CaptureError, BackendError):
    _class.__module__ = "pysnek"
