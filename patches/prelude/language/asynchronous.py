"""`await`, `async for`, `async with`, and the methods of asynchronous generators."""

ITERABLE_COROUTINE = 256  # the flag that types.coroutine() gives a generator's code


def await_iterator(awaitable: Any, complaint: str = "object {} can't be used in 'await' expression") -> Any:
    if type(awaitable) is coroutine:
        if generator_delegate(awaitable) is not None:
            raise RuntimeError("coroutine is being awaited already")
        return awaitable
    if type(awaitable) is generator and awaitable.gi_code.co_flags & ITERABLE_COROUTINE:
        return awaitable
    start = special(awaitable, "__await__")
    if start is None:
        raise TypeError(complaint.format(type_name(awaitable)))
    iterator = start()
    if type(iterator) is coroutine:
        raise TypeError("__await__() returned a coroutine")
    if special(iterator, "__next__") is None:
        raise TypeError(f"__await__() returned non-iterator of type '{type_name(iterator)}'")
    return iterator


def await_entry(awaitable: Any) -> Any:
    return await_iterator(
        awaitable, "'async with' received an object from __aenter__ that does not implement __await__: {}"
    )


def await_exit(awaitable: Any) -> Any:
    return await_iterator(
        awaitable, "'async with' received an object from __aexit__ that does not implement __await__: {}"
    )


def await_next(iterator: Any) -> Any:
    awaitable = special(iterator, "__anext__")()
    try:
        return await_iterator(awaitable)
    except TypeError as error:
        raise TypeError(f"'async for' received an invalid object from __anext__: {type_name(awaitable)}") from error


def enter_async_context(manager: Any) -> tuple[Callable, Any]:
    enter = special(manager, "__aenter__")
    leave = special(manager, "__aexit__")
    if enter is None or leave is None:
        detail = "" if enter is None else " (missed __aexit__ method)"
        raise TypeError(
            f"'{type_name(manager)}' object does not support the asynchronous context manager protocol{detail}"
        )
    return leave, enter()


def async_iterator(iterable: Any) -> Any:
    start = special(iterable, "__aiter__")
    if start is None:
        raise TypeError(f"'async for' requires an object with __aiter__ method, got {type_name(iterable)}")
    iterator = start()
    if special(iterator, "__anext__") is None:
        name = type_name(iterator)
        raise TypeError(f"'async for' received an object from __aiter__ that does not implement __anext__: {name}")
    return iterator


def aiter(iterable: Any, /) -> Any:
    start = special(iterable, "__aiter__")
    if start is None:
        raise TypeError(f"'{type_name(iterable)}' object is not an async iterable")
    iterator = start()
    if special(iterator, "__anext__") is None:
        raise TypeError(f"aiter() returned not an async iterator of type '{type_name(iterator)}'")
    return iterator


async def awaited_or_default(awaitable: Any, default: Any) -> Any:
    try:
        return await awaitable
    except StopAsyncIteration:
        return default


def anext(iterator: Any, default: Any = MISSING, /) -> Any:
    advance = special(iterator, "__anext__")
    if advance is None:
        raise TypeError(f"'{type_name(iterator)}' object is not an async iterator")
    return advance() if default is MISSING else awaited_or_default(advance(), default)


class AsyncYield:
    """Wraps a value that an asynchronous generator yields, to tell it from those that its `await`s pass on."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value


class async_generator_asend:
    """Runs an asynchronous generator up to its next `yield`. It begins by sending or throwing `first` into it."""

    origin = "__anext__()/asend()"

    def __init__(self, source: Any, first: Any, throwing: bool = False, closing: bool = False) -> None:
        self.source, self.first, self.throwing, self.closing = source, first, throwing, closing
        self.started = self.finished = False

    def __await__(self) -> Iterator:
        return self

    __iter__ = __await__

    def __next__(self) -> Any:
        return self.send(None)

    def send(self, value: Any) -> Any:
        if self.started or self.finished:
            return self.run(value, False)
        if generator_state(self.source) == GENERATOR_RUNNING or generator_delegate(self.source) is not None:
            caller = "aclose(): " if self.closing else "athrow(): " if self.throwing else ""
            raise RuntimeError(caller + "asynchronous generator is already running")
        if (
            generator_state(self.source) == GENERATOR_FRESH
            and not self.throwing
            and (value is not None or self.first is not None)
        ):
            raise TypeError("can't send non-None value to a just-started async generator")
        if self.throwing and generator_state(self.source) == GENERATOR_FINISHED:
            self.finished = True
            raise StopIteration
        return self.run(self.first if value is None or self.throwing else value, self.throwing)

    def throw(self, kind: Any, value: Any = None, traceback: Any = None, /) -> Any:
        return self.run(exception_to_throw(kind, value), True)

    def close(self) -> None:
        self.finished = True

    def run(self, value: Any, throwing: bool) -> Any:
        if self.finished:
            raise RuntimeError(f"cannot reuse already awaited {self.origin}")
        self.started = self.finished = True
        try:
            item = throw_into(self.source, value) if throwing else resume(self.source, value, False)
        except StopIteration:
            item = MISSING
        except GeneratorExit:
            if not self.closing:
                raise
            item = MISSING
        if item is MISSING:
            raise StopIteration if self.closing else StopAsyncIteration
        if type(item) is not AsyncYield:
            self.finished = False
            return item
        if self.closing:
            raise RuntimeError("async generator ignored GeneratorExit")
        raise StopIteration(item.value)


class async_generator_athrow(async_generator_asend):
    origin = "aclose()/athrow()"


extend(async_generator)(
    {name: member for name, member in generator_members("ag_", "await").items() if name not in ("throw", "close")}
)


@extend(async_generator)
class _:
    def __aiter__(self) -> Any:
        return self

    def __anext__(self) -> Any:
        return async_generator_asend(self, None)

    def asend(self, value: Any, /) -> Any:
        return async_generator_asend(self, value)

    def athrow(self, kind: Any, value: Any = None, traceback: Any = None, /) -> Any:
        return async_generator_athrow(self, exception_to_throw(kind, value), True)

    def aclose(self) -> Any:
        return async_generator_athrow(self, GeneratorExit(), True, True)
