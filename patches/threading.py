"""What code that guards itself against threads needs in order to run without them."""

from __future__ import annotations

from _thread import TIMEOUT_MAX, RLock, _wait_in_vain, get_ident, get_native_id, start_new_thread
from _thread import _local as local
from _thread import allocate_lock as Lock

from _runtime import Any, Callable

__all__ = ["TIMEOUT_MAX", "BoundedSemaphore", "Condition", "Event", "Lock", "RLock", "Semaphore", "Thread", "local"]
__all__ += ["active_count", "current_thread", "get_ident", "get_native_id", "main_thread"]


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
        self._value = self._initial_value = value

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
        if self._value + n > self._initial_value:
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
    daemon, ident = False, None
    start = start_new_thread

    def __init__(self, group: None = None, target: Any = None, name: str | None = None, *_: Any, **__: Any) -> None:
        self.name = name or "Thread"

    def is_alive(self) -> bool:
        return self is _main


_main = Thread(name="MainThread")
_main.ident = get_ident()


def main_thread() -> Thread:
    return _main


current_thread = main_thread


def _register_atexit(function: Callable) -> None:
    """concurrent.futures asks to be told of an exit that a task never has."""


def active_count() -> int:
    return 1
