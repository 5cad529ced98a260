"""ThreadPoolExecutor. Its calls share the task's memory. Like any thread here, each runs to its end when it starts."""

from __future__ import annotations

import threading
from _thread import _Context
from collections import deque

from _runtime import Any, Callable

from . import Executor, _check_arguments
from ._futures import BrokenExecutor, Future

__name__ = "concurrent.futures.thread"
_DEFAULT_WORKERS = 32


class BrokenThreadPool(BrokenExecutor):
    pass


class ThreadPoolExecutor(Executor):
    """An executor of threads. A call is delayed only if another call submits it while every worker is busy."""

    _count_ = 0

    def __init__(
        self,
        max_workers: int | None = None,
        thread_name_prefix: str = "",
        initializer: Callable | None = None,
        initargs: tuple = (),
    ) -> None:
        _check_arguments(max_workers, initializer)
        self._max_workers, self._initializer, self._initargs = max_workers or _DEFAULT_WORKERS, initializer, initargs
        self._prefix_ = thread_name_prefix or f"ThreadPoolExecutor-{ThreadPoolExecutor._count_}"
        ThreadPoolExecutor._count_ += not thread_name_prefix
        self._waiting_, self._idle_, self._worker_count_ = deque(), [], 0
        self._is_shut_down_ = self._is_broken_ = False

    def submit(self, fn: Callable, /, *args: Any, **kwargs: Any) -> Future:
        if self._is_broken_:
            raise self._broken_pool_error_()
        if self._is_shut_down_:
            raise RuntimeError("cannot schedule new futures after shutdown")
        self._waiting_.append((future := Future(), fn, args, kwargs))
        if self._idle_:
            thread, context = self._idle_.pop()
            context.run(self._work_, thread, context, False)
        elif self._worker_count_ < self._max_workers:
            thread, context = threading.Thread(name=f"{self._prefix_}_{self._worker_count_}"), _Context()
            thread.ident, self._worker_count_ = context.ident, self._worker_count_ + 1
            context.run(self._work_, thread, context, True)
        return future

    def _work_(self, thread: threading.Thread, context: _Context, is_new: bool) -> None:
        threading._running.append(thread)
        try:
            if is_new and self._initializer is not None:
                context.slept = 0
                self._initialize_()
            while self._waiting_:
                self._call_(context, *self._waiting_.popleft())
        finally:
            threading._running.pop()
            self._idle_.append((thread, context))

    def _initialize_(self) -> None:
        try:
            self._initializer(*self._initargs)
        except BaseException:
            self._is_broken_ = True

    def _broken_pool_error_(self) -> BrokenThreadPool:
        return BrokenThreadPool("A thread initializer failed, the thread pool is not usable anymore")

    def _call_(self, context: _Context, future: Future, function: Callable, args: tuple, keywords: dict) -> None:
        if not future.set_running_or_notify_cancel():
            return
        context.slept = 0
        try:
            if self._is_broken_:
                raise self._broken_pool_error_()
            value = function(*args, **keywords)
        except BaseException as error:
            future.set_exception(error)
        else:
            future.set_result(value)
        future._slept_ = context.slept

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._is_shut_down_ = True
        while cancel_futures and self._waiting_:
            self._waiting_.popleft()[0].cancel()
