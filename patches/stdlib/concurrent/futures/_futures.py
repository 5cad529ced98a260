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

    For a subtask, `_number_` is the subtask's number, and own_queue() sets the result.
    """

    __class_getitem__ = classmethod(GenericAlias)
    _is_settled_ = _is_cancelled_ = _is_running_ = False
    _slept_ = 0  # This is how many seconds its call slept, in a ThreadPoolExecutor.
    own_queue = None  # _queue.py sets this.

    def __init__(self) -> None:
        self._number_ = self._executor_ = self._value_ = self._error_ = self._callbacks_ = None
        self._is_settled_ = False

    def _settle_(self, value: Any, error: BaseException | None) -> None:
        if self._is_settled_:
            raise InvalidStateError(f"{'CANCELLED' if self._is_cancelled_ else 'FINISHED'}: {self!r}")
        self._value_, self._error_, self._is_settled_ = value, error, True
        callbacks, self._callbacks_ = self._callbacks_, None
        for callback in callbacks or ():
            self.add_done_callback(callback)

    def _check_timeout_(self, timeout: float | None) -> None:
        if timeout is not None and self._slept_ > max(timeout, 0):
            raise Unsupported("a timeout for a thread that sleeps for longer: each runs to its end when it starts")

    def _wait_(self, deadline: int | None, wanted: int | None = None) -> None:
        while not self._is_settled_:
            queue = Future.own_queue()
            if not queue.holds(self) and deadline is None:
                raise Unsupported("waiting for a future that this interpreter did not submit")
            if not queue.collect(self._number_ if wanted is None else wanted, deadline):
                raise TimeoutError

    def set_result(self, result: Any) -> None:
        self._settle_(result, None)

    def set_exception(self, exception: BaseException) -> None:
        self._settle_(None, exception)

    def set_running_or_notify_cancel(self) -> bool:
        self._is_running_ = not self._is_cancelled_
        return self._is_running_

    def add_done_callback(self, fn: Callable) -> None:
        if not self._is_settled_:
            self._callbacks_ = [*(self._callbacks_ or ()), fn]
            return
        try:
            fn(self)
        except Exception:
            pass  # CPython would log it to standard error, which is discarded.

    def cancel(self) -> bool:
        if (
            not self._is_settled_
            and not self._is_running_
            and (self._number_ is None or Future.own_queue().withdraw(self))
        ):
            self._is_cancelled_ = True
            self._settle_(None, None)
        return self._is_cancelled_

    def cancelled(self) -> bool:
        return self._is_cancelled_

    def done(self) -> bool:
        if not self._is_settled_ and self._number_ is not None:
            Future.own_queue().collect(self._number_, deadline_of(0.001))
        return self._is_settled_

    def running(self) -> bool:
        return not self.done() and (self._is_running_ or self._number_ is not None)

    def exception(self, timeout: float | None = None) -> BaseException | None:
        if not self._is_settled_:
            self._wait_(deadline_of(timeout))
        elif self._slept_:
            self._check_timeout_(timeout)
        if self._is_cancelled_:
            raise CancelledError
        return self._error_

    def result(self, timeout: float | None = None) -> Any:
        if self.exception(timeout) is not None:
            raise self._error_
        return self._value_

    def __repr__(self) -> str:
        state = "cancelled" if self._is_cancelled_ else "finished" if self._is_settled_ else "pending"
        return f"<Future at {id(self):#x} state={state}>"
