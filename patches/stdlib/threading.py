"""Threads, which here run to their end as soon as they start, and locks and the other synchronization objects."""

from __future__ import annotations

import sys
from _thread import TIMEOUT_MAX, RLock, _wait_in_vain, get_ident, get_native_id, stack_size, start_new_thread
from _thread import _local as local
from _thread import allocate_lock as Lock
from types import SimpleNamespace

from _runtime import Any, Callable

__all__ = ["TIMEOUT_MAX", "BoundedSemaphore", "Condition", "Event", "Lock", "RLock", "Semaphore", "Thread", "local"]
__all__ += ["active_count", "current_thread", "enumerate", "get_ident", "get_native_id", "main_thread", "stack_size"]


class Condition:
    def __init__(self, lock: Any = None) -> None:
        self._lock = RLock() if lock is None else lock
        self.acquire, self.release = self._lock.acquire, self._lock.release
        self._is_owned = self._lock._is_owned

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *details: Any) -> None:
        self.release()

    def wait(self, timeout: float | None = None) -> bool:
        if not self._lock._is_owned():
            raise RuntimeError("cannot wait on un-acquired lock")
        return _wait_in_vain(timeout)

    def wait_for(self, predicate: Callable, timeout: float | None = None) -> Any:
        return predicate() or self.wait(timeout) or predicate()

    def notify(self, n: int = 1) -> None:
        if not self._lock._is_owned():
            raise RuntimeError("cannot notify on un-acquired lock")

    def notify_all(self) -> None:
        self.notify()


class Semaphore:
    def __init__(self, value: int = 1) -> None:
        if value < 0:
            raise ValueError("semaphore initial value must be >= 0")
        self._value = self._initial_value_ = value

    def acquire(self, blocking: bool = True, timeout: float | None = None) -> bool:
        if not self._value:
            return bool(blocking) and _wait_in_vain(timeout)
        self._value -= 1
        return True

    def release(self, n: int = 1) -> None:
        self._value += n

    __enter__ = acquire

    def __exit__(self, *details: Any) -> None:
        self.release()


class BoundedSemaphore(Semaphore):
    def release(self, n: int = 1) -> None:
        if self._value + n > self._initial_value_:
            raise ValueError("Semaphore released too many times")
        self._value += n


class Event:
    _flag = False

    def is_set(self) -> bool:
        return self._flag

    def set(self) -> None:
        self._flag = True

    def clear(self) -> None:
        self._flag = False

    def wait(self, timeout: float | None = None) -> bool:
        return self._flag or _wait_in_vain(timeout)


class Thread:
    ident, _unnamed_ = None, 0

    def __init__(
        self,
        group: None = None,
        target: Callable | None = None,
        name: str | None = None,
        args: tuple = (),
        kwargs: dict | None = None,
        *,
        daemon: bool | None = None,
    ) -> None:
        if not name:
            Thread._unnamed_ += 1
            name = f"Thread-{Thread._unnamed_}" + (f" ({target.__name__})" if hasattr(target, "__name__") else "")
        self.name, self.daemon = str(name), bool(daemon)
        self._target, self._args, self._kwargs = target, args, kwargs or {}

    def start(self) -> None:
        if self.ident is not None:
            raise RuntimeError("threads can only be started once")
        start_new_thread(self._run_as_current_, ())

    def _run_as_current_(self) -> None:
        self.ident = get_ident()
        _running.append(self)
        try:
            self.run()
        except BaseException as failure:
            excepthook(
                SimpleNamespace(
                    exc_type=type(failure), exc_value=failure, exc_traceback=failure.__traceback__, thread=self
                )
            )
        finally:
            _running.pop()

    def run(self) -> None:
        if self._target is not None:
            self._target(*self._args, **self._kwargs)

    def join(self, timeout: float | None = None) -> None:
        if self.ident is None:
            raise RuntimeError("cannot join thread before it is started")
        if self is current_thread():
            raise RuntimeError("cannot join current thread")
        if self.is_alive():
            _wait_in_vain(timeout)

    def is_alive(self) -> bool:
        return self in _running


_running = [Thread(name="MainThread")]
_running[0].ident = get_ident()


def excepthook(args: SimpleNamespace, /) -> None:
    if args.exc_type is not SystemExit:
        print(f"Exception in thread {args.thread.name}:", file=sys.stderr)
        sys.__excepthook__(args.exc_type, args.exc_value, args.exc_traceback)


def main_thread() -> Thread:
    return _running[0]


def current_thread() -> Thread:
    return _running[-1]


def enumerate() -> list[Thread]:
    return _running.copy()


def _register_atexit(function: Callable) -> None:
    """Does nothing. concurrent.futures calls it to be told when the process exits, which a task never sees."""


def active_count() -> int:
    return len(_running)
