"""Locks for a task's one thread."""

from __future__ import annotations

from _runtime import Any, Unsupported

error, TIMEOUT_MAX = RuntimeError, 9223372036.0


def get_ident() -> int:
    return 1


get_native_id = get_ident


def start_new_thread(*args: Any) -> int:
    raise Unsupported("starting a thread")


def _wait_in_vain(timeout: float | None) -> bool:
    """There is no other thread to end a wait."""
    if timeout is None or timeout < 0:
        raise Unsupported("waiting for another thread")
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
        self._count = 0

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        self._count += 1
        return True

    def release(self) -> None:
        if not self._count:
            raise RuntimeError("cannot release un-acquired lock")
        self._count -= 1

    def _is_owned(self) -> bool:
        return self._count > 0

    __enter__ = acquire

    def __exit__(self, *details: Any) -> None:
        self.release()


class _local:
    pass
