"""Ways for a task to wait: for time to pass, and for other tasks."""

from __future__ import annotations

from _runtime import Any, Iterable, Iterator, coroutine

from ._loop import CancelledError, EventLoop, Future, Task, ensure_future, get_running_loop, wake

__name__ = "asyncio"

FIRST_COMPLETED, FIRST_EXCEPTION, ALL_COMPLETED = "FIRST_COMPLETED", "FIRST_EXCEPTION", "ALL_COMPLETED"


def run(main: coroutine, *, debug: bool | None = None) -> Any:
    if type(main) is not coroutine:
        raise ValueError(f"a coroutine was expected, got {main!r}")
    loop = EventLoop()
    try:
        return loop.run_until_complete(main)
    finally:
        if left := [task for task in loop._tasks if task.cancel()]:
            loop.run_until_complete(gather(*left, return_exceptions=True))


def create_task(coro: coroutine, *, name: str | None = None) -> Task:
    return Task(coro, loop=get_running_loop(), name=name)


def current_task() -> Task:
    return get_running_loop()._current_


def all_tasks() -> set[Task]:
    return set(get_running_loop()._tasks)


class _NextTurn:
    def __await__(self) -> Iterator:
        yield


async def sleep(delay: float, result: Any = None) -> Any:
    if delay <= 0:
        await _NextTurn()
        return result
    timer = get_running_loop().call_later(delay, wake, waiter := Future())
    try:
        await waiter
    finally:
        timer.cancel()
    return result


def _outcome(future: Future) -> Any:
    if future.cancelled():
        return CancelledError(*future._error_.args or ("",))
    return future._result if future._error_ is None else future._error_


class _Gathering(Future):
    def __init__(self, children: list[Future], return_exceptions: bool) -> None:
        super().__init__(loop=children[0]._loop if children else None)
        self._children, self._left, self._lenient = children, len(children), return_exceptions
        self._cancelling = False
        for child in children:
            child.add_done_callback(self._note_)
        if not children:
            self.set_result([])

    def _note_(self, child: Future) -> None:
        self._left -= 1
        if self._done_:
            return
        if child._error_ is not None and not self._lenient:
            self.set_exception(child._error_)
        elif not self._left:
            results = [_outcome(each) for each in self._children]
            self._finish_(results, CancelledError() if self._cancelling else None)

    def cancel(self, msg: Any = None) -> bool:
        self._cancelling = not self._done_ and any([child.cancel(msg) for child in self._children])
        return self._cancelling


def gather(*awaitables: Any, return_exceptions: bool = False) -> Future:
    futures = {each: ensure_future(each) for each in dict.fromkeys(awaitables)}
    return _Gathering([futures[each] for each in awaitables], return_exceptions)


async def wait(fs: Iterable, *, timeout: float | None = None, return_when: str = ALL_COMPLETED) -> tuple[set, set]:
    futures, waiter = set(fs), Future()
    if not futures:
        raise ValueError("Set of Tasks/Futures is empty.")

    def note(finished: Future) -> None:
        failed = return_when == FIRST_EXCEPTION and finished._error_ is not None
        if return_when == FIRST_COMPLETED or failed or all(future._done_ for future in futures):
            wake(waiter)

    for future in futures:
        future.add_done_callback(note)
    if timeout is not None:
        get_running_loop().call_later(timeout, wake, waiter)
    await waiter
    done = {future for future in futures if future._done_}
    return done, futures - done


def as_completed(fs: Iterable) -> Iterator:
    futures = [ensure_future(each) for each in fs]
    places = [Future() for _ in futures]
    free = iter(places)
    for future in futures:
        future.add_done_callback(lambda finished: next(free)._finish_(finished._result, finished._error_))
    return iter(places)


def shield(awaitable: Any) -> Future:
    outer = Future()
    ensure_future(awaitable).add_done_callback(
        lambda inner: outer._done_ or outer._finish_(inner._result, inner._error_)
    )
    return outer


class timeout:
    def __init__(self, delay: float | None) -> None:
        self._delay, self._expired = delay, False

    def expired(self) -> bool:
        return self._expired

    def _expire(self, task: Task) -> None:
        self._expired = task.cancel()

    async def __aenter__(self) -> timeout:
        self._timer = self._delay is not None and get_running_loop().call_later(
            self._delay, self._expire, current_task()
        )
        return self

    async def __aexit__(self, kind: type | None, error: BaseException | None, traceback: Any) -> None:
        if self._timer:
            self._timer.cancel()
        if self._expired and kind is CancelledError:
            raise TimeoutError from error


_time_limit = timeout


async def wait_for(fut: Any, timeout: float | None) -> Any:
    async with _time_limit(timeout):
        return await fut


class TaskGroup:
    async def __aenter__(self) -> TaskGroup:
        self._parent_, self._tasks, self._errors = current_task(), [], []
        return self

    def create_task(self, coro: coroutine, *, name: str | None = None) -> Task:
        self._tasks.append(task := create_task(coro, name=name))
        task.add_done_callback(self._note_)
        return task

    def _note_(self, task: Task) -> None:
        if task._error_ is not None and not task.cancelled():
            self._errors.append(task._error_)
            if len(self._errors) == 1:
                self._parent_.cancel()

    async def __aexit__(self, kind: type | None, error: BaseException | None, traceback: Any) -> None:
        if error is not None and kind is not CancelledError:
            self._errors.append(error)
        stopping = error is not None
        while unfinished := [task for task in self._tasks if not task._done_]:
            for task in unfinished if stopping else ():
                task.cancel()
            try:
                await wait(unfinished)
                stopping = False
            except CancelledError as cancelled:
                error, stopping = cancelled, True
        if self._errors:
            self._parent_._to_throw_ = None
            raise BaseExceptionGroup("unhandled errors in a TaskGroup", self._errors) from None
        if error is not None:
            raise error
