"""The queue of an interpreter's subtasks. pysnek/_runtime/waiting/subtasks.py is the host's side.

Subtasks start together, when the interpreter first waits for one. Each call is copied into a message when it is
submitted. One more message, the context, holds what all the calls need: the functions with their globals, and this
interpreter's changes to the image. It is made when the first call is submitted, which is when CPython would fork. If a
call needs a different context, the calls before it are started first.
"""

from __future__ import annotations

from _messages import shared_objects
from _runtime import (
    ALL_SUBTASKS,
    ANY_SUBTASK,
    KEPT_EXIT_HOOKS,
    KEPT_NAMESPACE,
    REASON_SUBTASKS,
    Any,
    Callable,
    Iterable,
    ask_for,
    derive_seed,
    exit_hooks,
    function,
    is_on_lane,
    kept,
    make_message,
    modules,
    open_message,
    read_clock,
    run_exit_hooks,
    take_subtask_output,
    unwrap_answer,
    write_output,
)

from ._futures import BrokenExecutor, Future

_MAX_TARGETS = 16


def _call(target: Callable, adapter: Callable | None, preparation: tuple | None, args: tuple, keywords: Any) -> Any:
    if preparation:
        preparation[0](*preparation[1])
    if adapter:
        return adapter(target, args)
    return target(*args, **keywords) if keywords else target(*args)


def _run_subtask(context: tuple, message: bytes) -> bytes:
    _, targets, known, namespace = context
    kept(KEPT_NAMESPACE, namespace)
    number, target, args, keywords = open_message(message, known)
    derive_seed(number)
    if "random" in modules:
        modules["random"].seed()
    value = error = None
    try:
        try:
            value = _call(*targets[target] if type(target) is int else target, args, keywords)
        finally:
            if kept(KEPT_EXIT_HOOKS):
                run_exit_hooks()
    except BaseException as raised:
        error = raised
    return make_message((value, error, take_subtask_output()), known, namespace, False)


def _main_namespace(target: Callable) -> dict | None:
    namespace = kept(KEPT_NAMESPACE)
    if namespace is None:
        namespace = (
            target.__globals__ if type(target) is function else getattr(modules.get("__main__"), "__dict__", None)
        )
    return namespace


class _Queue:
    def __init__(self) -> None:
        self._futures = {}  # These are the unfinished futures, by number.
        self._unsent = {}  # These are the messages of the calls that are not yet sent, by number.
        self._sent = {}  # This maps the host's number for each call that was sent to its number here.
        self._targets, self._namespace = [], None
        self._context = self._executor_ = None  # These belong to the calls that are not yet sent.
        self._next_number = self._next_sent = 0

    def submit(
        self, executor: Any, target: Callable, calls: Iterable, keywords: Any, is_shared: bool, adapter: Any = None
    ) -> list[Future]:
        """Queues calls. A shared target or a global function is sent once in the context, and others with each call."""
        self._namespace = namespace = _main_namespace(target) if self._namespace is None else self._namespace
        calls, futures, how = list(calls), [], (target, adapter, executor._preparation_)
        is_global = type(target) is function and target.__globals__.get(target.__name__) is target
        place = self._place_of(how) if is_global else None
        if not self._unsent or executor is not self._executor_ or (place is None and (is_shared or is_global)):
            place = self._add_to_context(executor, how if is_shared or is_global else None)
        how, known = how if place is None else place, shared_objects()
        for args in calls:
            number, future = self._next_number, Future()
            self._unsent[number] = make_message((number, how, args, keywords), known, namespace, False)
            self._futures[number], self._next_number = future, number + 1
            future._number_, future._executor_ = number, executor
            futures.append(future)
        return futures

    def _place_of(self, how: tuple) -> int | None:
        for place, (target, adapter, preparation) in enumerate(self._targets):
            if target is how[0] and adapter is how[1] and preparation is how[2]:
                return place
        return None

    def _add_to_context(self, executor: Any, how: tuple | None) -> int | None:
        """Makes a new context, and returns the target's index in it.

        The context keeps a few earlier targets, since a program may alternate between them.
        """
        keeps = self._unsent and executor is self._executor_ and len(self._targets) < _MAX_TARGETS
        targets = (self._targets if keeps else []) + ([how] if how else [])
        while self._unsent:
            self.collect(ANY_SUBTASK, 0)
        self._run_other_exit_hooks()
        known = shared_objects()
        self._context = make_message((_run_subtask, targets, known, self._namespace), known, self._namespace, True)
        self._targets, self._executor_ = targets, executor
        return len(targets) - 1 if how else None

    def _run_other_exit_hooks(self) -> None:
        for hook in list(exit_hooks().values()):
            if hook is not self:
                hook()

    def holds(self, future: Future) -> bool:
        return self._futures.get(future._number_) is future

    def withdraw(self, future: Future) -> bool:
        if not self.holds(future) or future._number_ not in self._unsent:
            return False
        del self._unsent[future._number_], self._futures[future._number_]
        return True

    def unfinished(self, executor: Any) -> list[Future]:
        return [future for future in self._futures.values() if future._executor_ is executor]

    def _launch(self) -> tuple[bytes | None, int, list[bytes]]:
        if not self._unsent:
            return None, 0, []
        self._run_other_exit_hooks()
        context, first, messages = self._context, self._next_sent, list(self._unsent.values())
        self._context = None
        self._sent.update(enumerate(self._unsent, first))
        self._unsent, self._targets, self._next_sent = {}, [], first + len(messages)
        return context, first, messages

    def collect(self, wanted: int | None, deadline: int | None) -> bool:
        """Waits for the subtask of that number, or for any or all. Returns whether waiting again could help."""
        if not self._futures:
            return _nothing_to_collect(deadline)
        launch = self._launch()
        if wanted is None or wanted >= 0:
            wanted = next((sent for sent, number in self._sent.items() if number == wanted), ANY_SUBTASK)
        try:
            finished = unwrap_answer(ask_for(REASON_SUBTASKS, (*launch, wanted, deadline)))
        except Exception as refusal:
            self._fail(range(launch[1], launch[1] + len(launch[2])), refusal)
            return True
        if finished is None:
            self._fail(list(self._sent), BrokenExecutor("the command that started this subtask was stopped"))
            return True
        self._settle_(finished)
        return bool(finished) or deadline is None or read_clock(False) < deadline

    def _fail(self, numbers: Iterable, error: Exception) -> None:
        for sent in numbers:
            self._futures.pop(self._sent.pop(sent))._settle_(None, error)

    def _settle_(self, finished: list[tuple]) -> None:
        known, settled = shared_objects(), []
        for sent, outcome in finished:
            try:
                value, error, printed = open_message(unwrap_answer(outcome), known)
            except Exception as failure:
                value, error, printed = None, failure, None
            for text in printed or ():
                write_output(text)
            settled.append((self._futures.pop(self._sent.pop(sent)), value, error))
        # A callback may wait for a future of this batch, so none runs until all have their values.
        waiting = [(future, future._callbacks_) for future, _, _ in settled if future._callbacks_]
        for future, value, error in settled:
            future._value_, future._error_, future._callbacks_, future._is_settled_ = value, error, None, True
        for future, callbacks in waiting:
            for callback in callbacks:
                future.add_done_callback(callback)

    def __call__(self) -> None:
        """Waits for every submitted call when the task ends, as CPython does when it exits."""
        while self._futures:
            self.collect(ALL_SUBTASKS, None)


def _nothing_to_collect(deadline: int | None) -> bool:
    if deadline is None:
        Future()._wait_(None)
    return False


class _InlineQueue:
    """The queue of a top level that runs on the host. There are no lanes yet, so it makes each call at once."""

    def submit(
        self, executor: Any, target: Callable, calls: Iterable, keywords: Any, is_shared: bool, adapter: Any = None
    ) -> list[Future]:
        from ._copies import call_with_copies, copy_of

        calls, preparation = list(calls), executor._preparation_

        def call_each(memo: dict) -> list[Future]:
            futures, how = [], (copy_of(target, memo), adapter, copy_of(preparation, memo))
            for args in calls:
                futures.append(future := Future())
                try:
                    future.set_result(copy_of(_call(*how, *copy_of((args, keywords), {})), {}))
                except Exception as error:
                    future.set_exception(error)
            return futures

        callables = [target, *(preparation or ())[:1]]
        return call_with_copies(call_each, callables, _main_namespace(getattr(target, "func", target)) or {})

    def holds(self, future: Future) -> bool:
        return False

    def unfinished(self, executor: Any) -> list[Future]:
        return []

    def collect(self, wanted: int | None, deadline: int | None) -> bool:
        return _nothing_to_collect(deadline)


def own_queue() -> _Queue | _InlineQueue:
    if not is_on_lane():
        return _InlineQueue()
    queue = exit_hooks().get("subtasks")
    return exit_hooks().setdefault("subtasks", _Queue()) if queue is None else queue


Future.own_queue = staticmethod(own_queue)
