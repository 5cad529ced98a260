"""The event loop, futures and tasks.

There is no I/O to wait for, so an idle loop advances its clock to the next timer.
"""

from __future__ import annotations

import sys
import time
from collections import deque
from heapq import heappop, heappush

from _runtime import Any, Callable, GenericAlias, Iterator, Unsupported, coroutine

__name__ = "asyncio"

_running = None


class CancelledError(BaseException):
    pass


class InvalidStateError(Exception):
    pass


class Handle:
    def __init__(self, callback: Callable, args: tuple) -> None:
        self._callback, self._args = callback, args

    def cancel(self) -> None:
        self._callback = None


class EventLoop:
    def __init__(self) -> None:
        self._ready, self._timers, self._scheduled, self._tasks = deque(), [], 0, {}
        self._current_, self._now, self._stopping, self._closed, self._handler = None, 0.0, False, False, None

    def time(self) -> float:
        return self._now

    def call_soon(self, callback: Callable, /, *args: Any) -> Handle:
        self._ready.append(handle := Handle(callback, args))
        return handle

    def call_at(self, when: float, callback: Callable, /, *args: Any) -> Handle:
        self._scheduled += 1
        heappush(self._timers, (when, self._scheduled, handle := Handle(callback, args)))
        return handle

    def call_later(self, delay: float, callback: Callable, /, *args: Any) -> Handle:
        return self.call_at(self._now + delay, callback, *args)

    def create_future(self) -> Future:
        return Future(loop=self)

    def create_task(self, coro: coroutine, *, name: str | None = None) -> Task:
        return Task(coro, loop=self, name=name)

    def _run_once(self) -> None:
        if self._ready:
            # The clock advances a little each turn, so that timers fire even if some tasks never sleep.
            self._now += 1e-6
        elif self._stopping:
            return
        elif not self._timers:
            raise Unsupported("an asyncio wait that nothing in the task can end")
        elif self._timers[0][2]._callback and self._timers[0][0] > self._now:
            time.sleep(self._timers[0][0] - self._now)
            self._now = self._timers[0][0]
        while self._timers and (self._timers[0][0] <= self._now or not self._timers[0][2]._callback):
            self._ready.append(heappop(self._timers)[2])
        for _ in range(len(self._ready)):
            handle = self._ready.popleft()
            try:
                if handle._callback:
                    handle._callback(*handle._args)
            except Exception as error:
                self.call_exception_handler({"message": "Exception in callback", "exception": error, "handle": handle})

    def _run_until(self, finished: Callable) -> None:
        global _running
        if self._closed or _running is not None:
            raise RuntimeError("Event loop is closed" if self._closed else "This event loop is already running")
        _running = self
        try:
            while not finished():
                self._run_once()
                if self._stopping:
                    break
        finally:
            _running, self._stopping = None, False

    def run_forever(self) -> None:
        self._run_until(lambda: False)

    def run_until_complete(self, future: Any) -> Any:
        future, ended = ensure_future(future, loop=self), []
        future.add_done_callback(ended.append)
        self._run_until(lambda: ended)
        if not future.done():
            raise RuntimeError("Event loop stopped before Future completed.")
        return future.result()

    def stop(self) -> None:
        self._stopping = True

    def is_running(self) -> bool:
        return _running is self

    def is_closed(self) -> bool:
        return self._closed

    def close(self) -> None:
        self._closed = True
        self._ready.clear()
        self._timers.clear()

    def get_exception_handler(self) -> Callable | None:
        return self._handler

    def set_exception_handler(self, handler: Callable | None) -> None:
        self._handler = handler

    def default_exception_handler(self, context: dict) -> None:
        print(context["message"], repr(context.get("exception")), file=sys.stderr)

    def call_exception_handler(self, context: dict) -> None:
        (self._handler or type(self).default_exception_handler)(self, context)


_default = EventLoop()


def get_running_loop() -> EventLoop:
    if _running is None:
        raise RuntimeError("no running event loop")
    return _running


def get_event_loop() -> EventLoop:
    return _running or _default


def set_event_loop(loop: EventLoop | None) -> None:
    global _default
    _default = loop or EventLoop()


class Future:
    __class_getitem__ = classmethod(GenericAlias)

    def __init__(self, *, loop: EventLoop | None = None) -> None:
        self._loop, self._callbacks, self._done_ = loop or get_event_loop(), [], False
        self._result = self._error_ = None

    def get_loop(self) -> EventLoop:
        return self._loop

    def done(self) -> bool:
        return self._done_

    def cancelled(self) -> bool:
        return isinstance(self._error_, CancelledError)

    def _finish_(self, result: Any, error: BaseException | None) -> None:
        if self._done_:
            raise InvalidStateError("invalid state")
        self._done_, self._result, self._error_ = True, result, error
        for callback in self._callbacks:
            self._loop.call_soon(callback, self)

    def set_result(self, result: Any) -> None:
        self._finish_(result, None)

    def set_exception(self, exception: Any) -> None:
        self._finish_(None, exception() if isinstance(exception, type) else exception)

    def cancel(self, msg: Any = None) -> bool:
        if self._done_:
            return False
        self._finish_(None, CancelledError() if msg is None else CancelledError(msg))
        return True

    def result(self) -> Any:
        if not self._done_:
            raise InvalidStateError("Result is not set.")
        if self._error_ is not None:
            raise self._error_
        return self._result

    def exception(self) -> BaseException | None:
        if not self._done_:
            raise InvalidStateError("Exception is not set.")
        return self.result() if self.cancelled() else self._error_

    def add_done_callback(self, fn: Callable) -> None:
        if self._done_:
            self._loop.call_soon(fn, self)
        else:
            self._callbacks.append(fn)

    def remove_done_callback(self, fn: Callable) -> None:
        self._callbacks = [other for other in self._callbacks if other != fn]

    def __await__(self) -> Iterator:
        if not self._done_:
            yield self
        return self.result()

    __iter__ = __await__


class Task(Future):
    _made_ = 0

    def __init__(self, coro: coroutine, *, loop: EventLoop | None = None, name: str | None = None) -> None:
        if not hasattr(coro, "send"):
            raise TypeError(f"a coroutine was expected, got {coro!r}")
        super().__init__(loop=loop)
        Task._made_ += 1
        self._coro, self._name_, self._awaited_, self._to_throw_ = coro, name or f"Task-{Task._made_}", None, None
        self._loop._tasks[self] = None
        self._loop.call_soon(self._step_)

    def get_name(self) -> str:
        return self._name_

    def set_name(self, value: Any) -> None:
        self._name_ = str(value)

    def get_coro(self) -> coroutine:
        return self._coro

    def cancel(self, msg: Any = None) -> bool:
        if not self._done_ and (self._awaited_ is None or not self._awaited_.cancel(msg)):
            self._to_throw_ = CancelledError() if msg is None else CancelledError(msg)
        return not self._done_

    def _step_(self, _: Future | None = None) -> None:
        thrown, self._to_throw_, self._awaited_, self._loop._current_ = self._to_throw_, None, None, self
        try:
            yielded = self._coro.send(None) if thrown is None else self._coro.throw(thrown)
        except BaseException as error:
            del self._loop._tasks[self]
            returned = isinstance(error, StopIteration)
            self._finish_(error.value if returned else None, self._to_throw_ if returned else error)
            if isinstance(error, (SystemExit, KeyboardInterrupt)):
                raise
            return
        if isinstance(yielded, Future):
            self._awaited_ = yielded
            yielded.add_done_callback(self._step_)
            if self._to_throw_ is not None and yielded.cancel():
                self._to_throw_ = None
        else:
            if yielded is not None:
                self._to_throw_ = RuntimeError(f"Task got bad yield: {yielded!r}")
            self._loop.call_soon(self._step_)


async def _awaiting(awaitable: Any) -> Any:
    return await awaitable


def ensure_future(awaitable: Any, *, loop: EventLoop | None = None) -> Future:
    if isinstance(awaitable, Future):
        return awaitable
    if not hasattr(awaitable, "__await__"):
        raise TypeError("An asyncio.Future, a coroutine or an awaitable is required")
    return Task(awaitable if type(awaitable) is coroutine else _awaiting(awaitable), loop=loop)


def wake(waiter: Future) -> None:
    if not waiter.done():
        waiter.set_result(None)
