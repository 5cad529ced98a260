"""Tasks, timers, locks and queues. There are no sockets, processes or threads."""

from __future__ import annotations

from collections import deque
from heapq import heappop, heappush

from _runtime import Any, GenericAlias, Unsupported

from ._loop import (  # noqa: F401
    CancelledError,
    EventLoop,
    Future,
    InvalidStateError,
    Task,
    ensure_future,
    get_event_loop,
    get_running_loop,
    set_event_loop,
    wake,
)
from ._waiting import (  # noqa: F401
    ALL_COMPLETED,
    FIRST_COMPLETED,
    FIRST_EXCEPTION,
    TaskGroup,
    all_tasks,
    as_completed,
    create_task,
    current_task,
    gather,
    run,
    shield,
    sleep,
    timeout,
    wait,
    wait_for,
)
from .coroutines import iscoroutine, iscoroutinefunction  # noqa: F401

new_event_loop = AbstractEventLoop = EventLoop
TimeoutError = TimeoutError


def set_event_loop_policy(policy: Any) -> None:
    if policy is not None:
        raise Unsupported("an event loop policy other than the default")
    set_event_loop(None)


def _wake_first(waiters: deque) -> bool:
    while waiters and waiters[0].done():
        waiters.popleft()
    if not waiters:
        return False
    wake(waiters.popleft())
    return True


def _join(waiters: deque) -> Future:
    waiters.append(waiter := Future())
    return waiter


class Event:
    def __init__(self) -> None:
        self._is_set_, self._waiters = False, deque()

    def is_set(self) -> bool:
        return self._is_set_

    def set(self) -> None:
        self._is_set_ = True
        while _wake_first(self._waiters):
            pass

    def clear(self) -> None:
        self._is_set_ = False

    async def wait(self) -> bool:
        if not self._is_set_:
            await _join(self._waiters)
        return True


class Semaphore:
    """A semaphore. release() hands it directly to the first waiter, so that a later task cannot overtake that one."""

    def __init__(self, value: int = 1) -> None:
        if value < 0:
            raise ValueError("Semaphore initial value must be >= 0")
        self._value, self._waiters = value, deque()

    def locked(self) -> bool:
        return not self._value

    async def acquire(self) -> bool:
        if self._value:
            self._value -= 1
            return True
        try:
            await (waiter := _join(self._waiters))
        except CancelledError:
            if not waiter.cancelled():
                self._pass_on_()
            raise
        return True

    def release(self) -> None:
        if not _wake_first(self._waiters):
            self._value += 1

    _pass_on_ = release

    async def __aenter__(self) -> None:
        await self.acquire()

    async def __aexit__(self, *details: Any) -> None:
        self.release()


class BoundedSemaphore(Semaphore):
    def __init__(self, value: int = 1) -> None:
        super().__init__(value)
        self._bound_ = value

    def release(self) -> None:
        if self._value >= self._bound_:
            raise ValueError("BoundedSemaphore released too many times")
        super().release()


class Lock(Semaphore):
    """A lock. After it is handed to a waiter, it counts as locked only once that waiter has run."""

    _held_ = False

    def locked(self) -> bool:
        return self._held_

    async def acquire(self) -> bool:
        self._held_ = await super().acquire()
        return True

    def release(self) -> None:
        if not self._held_:
            raise RuntimeError("Lock is not acquired.")
        self._held_ = False
        self._pass_on_()


class Condition:
    def __init__(self, lock: Lock | None = None) -> None:
        lock, self._waiters = lock or Lock(), deque()
        self.locked, self.acquire, self.release = lock.locked, lock.acquire, lock.release

    __aenter__, __aexit__ = Semaphore.__aenter__, Semaphore.__aexit__

    async def wait(self) -> bool:
        if not self.locked():
            raise RuntimeError("cannot wait on un-acquired lock")
        self.release()
        try:
            await _join(self._waiters)
        finally:
            await self.acquire()
        return True

    async def wait_for(self, predicate: Any) -> Any:
        while not (result := predicate()):
            await self.wait()
        return result

    def notify(self, n: int = 1) -> None:
        if not self.locked():
            raise RuntimeError("cannot notify on un-acquired lock")
        for _ in range(n):
            _wake_first(self._waiters)

    def notify_all(self) -> None:
        self.notify(len(self._waiters))


class QueueEmpty(Exception):
    pass


class QueueFull(Exception):
    pass


class Queue:
    __class_getitem__ = classmethod(GenericAlias)
    _container_, _add_, _take_ = deque, staticmethod(deque.append), staticmethod(deque.popleft)

    def __init__(self, maxsize: int = 0) -> None:
        self.maxsize, self._items_, self._getters, self._putters = maxsize, self._container_(), deque(), deque()
        self._unfinished_, self._finished = 0, Event()

    def qsize(self) -> int:
        return len(self._items_)

    def empty(self) -> bool:
        return not self._items_

    def full(self) -> bool:
        return 0 < self.maxsize <= len(self._items_)

    def put_nowait(self, item: Any) -> None:
        if self.full():
            raise QueueFull
        self._add_(self._items_, item)
        self._unfinished_ += 1
        self._finished.clear()
        _wake_first(self._getters)

    def get_nowait(self) -> Any:
        if not self._items_:
            raise QueueEmpty
        _wake_first(self._putters)
        return self._take_(self._items_)

    async def put(self, item: Any) -> None:
        while self.full():
            await _join(self._putters)
        self.put_nowait(item)

    async def get(self) -> Any:
        while not self._items_:
            await _join(self._getters)
        return self.get_nowait()

    def task_done(self) -> None:
        if not self._unfinished_:
            raise ValueError("task_done() called too many times")
        self._unfinished_ -= 1
        if not self._unfinished_:
            self._finished.set()

    async def join(self) -> None:
        if self._unfinished_:
            await self._finished.wait()


class LifoQueue(Queue):
    _container_, _add_, _take_ = list, staticmethod(list.append), staticmethod(list.pop)


class PriorityQueue(Queue):
    _container_, _add_, _take_ = list, staticmethod(heappush), staticmethod(heappop)
