"""The exceptions that are pysnek's own."""


class Unsupported(Exception):
    """The task used something that pysnek lacks. The task cannot catch it."""


class StepLimitExceeded(Exception):
    """The task took more than `max_steps`. The task cannot catch it."""


class Timeout(Exception):
    """The call's `timeout` came before the task finished."""


class ResultError(TypeError):
    """The task's value cannot travel to the caller."""


class CaptureError(TypeError):
    """The function or an input refers to something that cannot travel to the tasks."""


class BackendError(RuntimeError):
    """The backend cannot be used."""


class InitializerFailed(Exception):
    """Its argument is what the initializer of a Pool or an Executor raised. They do not let it escape."""


def catchable(error: BaseException) -> BaseException:
    """A task's SystemExit or KeyboardInterrupt, when raised in the caller, must not pass its `except Exception`."""
    cls = type(error)
    if cls not in (SystemExit, KeyboardInterrupt):
        return error
    both: type[BaseException] = type(cls.__name__, (cls, Exception), {"__module__": "builtins"})
    return both(*error.args).with_traceback(error.__traceback__)


for _class in (Unsupported, StepLimitExceeded, Timeout, ResultError, CaptureError, BackendError):
    _class.__module__ = "pysnek"
