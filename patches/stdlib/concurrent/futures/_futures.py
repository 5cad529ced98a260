"""Future, and the exceptions of concurrent.futures."""

from __future__ import annotations

from _runtime import Any, Callable, GenericAlias, Unsupported, read_clock

__name__ = "concurrent.futures"


class Error(Exception):
    pass


class CancelledError(Error):
    pass


class InvalidStateError(Error):
    pass


class BrokenExecutor(RuntimeError):
    pass


def deadline_of(timeout: float | None) -> int | None:
    return None if timeout is None else read_clock(False) + int(min(max(timeout, 0), 1e9) * 1e9)


class Future:
    """The result of a call that may not have finished.

    For a subtask, `_number` is the subtask's number, and own_queue() sets the result.
    """

    __class_getitem__ = classmethod(GenericAlias)
    _is_settled = _is_cancelled = _is_running = False
    _slept = 0  # This is how many seconds its call slept, in a ThreadPoolExecutor.
    own_queue = None  # _queue.py sets this.

    def __init__(self) -> None:
        self._number = self._executor = self._value = self._error = self._callbacks = None
        self._is_settled = False

    def _settle(self, value: Any, error: BaseException | None) -> None:
        if self._is_settled:
            raise InvalidStateError(f"{'CANCELLED' if self._is_cancelled else 'FINISHED'}: {self!r}")
        self._value, self._error, self._is_settled = value, error, True
        callbacks, self._callbacks = self._callbacks, None
        for callback in callbacks or ():
            self.add_done_callback(callback)

    def _check_timeout(self, timeout: float | None) -> None:
        if timeout is not None and self._slept > max(timeout, 0):
            raise Unsupported("a timeout for a thread that sleeps for longer: each runs to its end when it starts")

    def _wait(self, deadline: int | None, wanted: int | None = None) -> None:
        while not self._is_settled:
            queue = Future.own_queue()
            if not queue.holds(self) and deadline is None:
                raise Unsupported("waiting for a future that this interpreter did not submit")
            if not queue.collect(self._number if wanted is None else wanted, deadline):
                raise TimeoutError

    def set_result(self, result: Any) -> None:
        self._settle(result, None)

    def set_exception(self, exception: BaseException) -> None:
        self._settle(None, exception)

    def set_running_or_notify_cancel(self) -> bool:
        self._is_running = not self._is_cancelled
        return self._is_running

    def add_done_callback(self, fn: Callable) -> None:
        if not self._is_settled:
            self._callbacks = [*(self._callbacks or ()), fn]
            return
        try:
            fn(self)
        except Exception:
            pass  # CPython would log it to standard error, which is discarded.

    def cancel(self) -> bool:
        if (
            not self._is_settled
            and not self._is_running
            and (self._number is None or Future.own_queue().withdraw(self))
        ):
            self._is_cancelled = True
            self._settle(None, None)
        return self._is_cancelled

    def cancelled(self) -> bool:
        return self._is_cancelled

    def done(self) -> bool:
        if not self._is_settled and self._number is not None:
            Future.own_queue().collect(self._number, deadline_of(0.001))
        return self._is_settled

    def running(self) -> bool:
        return not self.done() and (self._is_running or self._number is not None)

    def exception(self, timeout: float | None = None) -> BaseException | None:
        if not self._is_settled:
            self._wait(deadline_of(timeout))
        elif self._slept:
            self._check_timeout(timeout)
        if self._is_cancelled:
            raise CancelledError
        return self._error

    def result(self, timeout: float | None = None) -> Any:
        if self.exception(timeout) is not None:
            raise self._error
        return self._value

    def __repr__(self) -> str:
        state = "cancelled" if self._is_cancelled else "finished" if self._is_settled else "pending"
        return f"<Future at {id(self):#x} state={state}>"
