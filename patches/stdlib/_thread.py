"""Threads and their locks. A thread runs to its end as soon as it starts, so none can wait for another."""

from __future__ import annotations

from _runtime import Any, Callable, Unsupported

error, TIMEOUT_MAX = RuntimeError, 9223372036.0
_ident = _last_ident = 1
_running = None  # This is the _Context of the running thread, or None in the main thread.
_LONGEST_SLEEP = 10  # seconds
# `_locals` has each _local that the running thread has used, with the attributes that it had before.
_stack_size, _locals = 0, {}


def get_ident() -> int:
    return _ident


get_native_id = get_ident


class _Context:
    """A thread's identity and its attributes in each _local. They are kept from one run() to the next."""

    def __init__(self) -> None:
        global _last_ident
        _last_ident += 1
        self.ident, self._saved = _last_ident, []
        self.slept = None  # This counts the seconds slept so far, or is None if the thread may not sleep.

    def run(self, function: Callable, *args: Any) -> None:
        global _ident, _locals, _running
        outer, own = (_ident, _locals, _running), object.__getattribute__
        _ident, _locals, _running = self.ident, {}, self
        for local, attributes in self._saved:
            _take_over(local, attributes)
        try:
            function(*args)
        finally:
            self._saved = [(local, own(local, "__dict__")) for local, _, _ in _locals.values()]
            for local, owner, attributes in _locals.values():
                _hand_over(local, owner, attributes)
            _ident, _locals, _running = outer


def _note_sleep(seconds: float) -> None:
    """Checks a call of time.sleep() in a thread.

    A call in a thread pool may sleep for a while. If it keeps sleeping, it is probably polling for another thread,
    which could never run.
    """
    if _running is None:
        return
    if _running.slept is None or _running.slept > _LONGEST_SLEEP:
        raise Unsupported("sleeping in a thread: each runs to its end when it starts, so no other could go on")
    _running.slept += seconds


def _run_thread(function: Callable, args: tuple, kwargs: dict | None) -> None:
    try:
        function(*args, **kwargs or {})
    except SystemExit:
        pass
    except BaseException as failure:
        print("Exception ignored in thread:", repr(failure), file=__import__("sys").stderr)


def start_new_thread(function: Callable, args: tuple, kwargs: dict | None = None, /) -> int:
    (context := _Context()).run(_run_thread, function, args, kwargs)
    return context.ident


def stack_size(size: int = 0, /) -> int:
    """Records the size. It has no effect, since frames are stored in the heap."""
    global _stack_size
    if size and size < 32768:
        raise ValueError(f"size not valid: {size} bytes")
    previous, _stack_size = _stack_size, size
    return previous


def _wait_in_vain(timeout: float | None) -> bool:
    """Waits until the timeout and returns False, since no other thread can run to end the wait."""
    if timeout is None or timeout < 0 or timeout and _ident != 1:
        raise Unsupported("waiting for another thread: each runs to its end when it starts")
    __import__("time").sleep(timeout)
    return False


class LockType:
    def __init__(self) -> None:
        self._held = False

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if self._held:
            return bool(blocking) and _wait_in_vain(timeout)
        self._held = True
        return True

    def release(self) -> None:
        if not self._held:
            raise RuntimeError("release unlocked lock")
        self._held = False

    def locked(self) -> bool:
        return self._held

    __enter__ = acquire
    _is_owned = locked

    def __exit__(self, *details: Any) -> None:
        self.release()


allocate_lock = LockType


class RLock:
    def __init__(self) -> None:
        self._count_, self._owner_ = 0, None

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if self._count_ and self._owner_ != _ident:
            return bool(blocking) and _wait_in_vain(timeout)
        self._count_, self._owner_ = self._count_ + 1, _ident
        return True

    def release(self) -> None:
        if not self._is_owned():
            raise RuntimeError("cannot release un-acquired lock")
        self._count_ -= 1

    def _is_owned(self) -> bool:
        return self._count_ > 0 and self._owner_ == _ident

    __enter__ = acquire

    def __exit__(self, *details: Any) -> None:
        self.release()


def _hand_over(local: _local, owner: int, attributes: dict) -> None:
    object.__setattr__(local, "_owner_", owner)
    object.__setattr__(local, "__dict__", attributes)


def _take_over(local: _local, attributes: dict) -> None:
    own = object.__getattribute__
    _locals[id(local)] = local, own(local, "_owner_"), own(local, "__dict__")
    _hand_over(local, _ident, attributes)


def _by_running_thread(access: Callable) -> Callable:
    def accessed(self: _local, *args: Any) -> Any:
        own = object.__getattribute__
        if own(self, "_owner_") != _ident:
            _take_over(self, {})
            given, keywords = own(self, "_arguments_")
            type(self).__init__(self, *given, **keywords)
        return access(self, *args)

    return accessed


class _local:
    __slots__ = ("_owner_", "_arguments_", "__dict__", "__weakref__")

    def __new__(cls, /, *args: Any, **keywords: Any) -> _local:
        self = object.__new__(cls)
        object.__setattr__(self, "_owner_", _ident)
        object.__setattr__(self, "_arguments_", (args, keywords))
        return self

    __getattribute__ = _by_running_thread(object.__getattribute__)
    __setattr__ = _by_running_thread(object.__setattr__)
    __delattr__ = _by_running_thread(object.__delattr__)
