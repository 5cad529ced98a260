"""itertools. Each class checks its arguments, and then returns a generator that is relabelled as its instance."""

from __future__ import annotations

from _runtime import (
    CONTINUE,
    CONTINUE_INNER,
    CONTINUE_UNTIL_END,
    FINISH,
    RESTART,
    Any,
    Callable,
    Iterable,
    Iterator,
    as_index,
    generator_parameter,
    iterator_class,
    iterator_of,
    loop_source,
    made_by_new,
    mapped_rows,
    new_object,
    payload,
    relabel,
    special,
    type_name,
)

from ._combinatorics import combinations, combinations_with_replacement, permutations, product  # noqa: F401

_ABSENT = object()
_CONVERSIONS = "__index__", "__float__", "__int__", "__complex__"


def _is_number(value: Any) -> bool:
    return any(special(value, name) for name in _CONVERSIONS)


def _parameters(iterator: Iterator) -> tuple:
    """The present values of the first two parameters of the generator that it is."""
    return generator_parameter(payload(iterator), 0), generator_parameter(payload(iterator), 1)


@made_by_new
class count:
    __slots__ = ("_number_", "_step_")

    def __new__(cls, start: Any = 0, step: Any = 1) -> count:
        if (type(start) is not int or type(step) is not int) and not (_is_number(start) and _is_number(step)):
            raise TypeError("a number is required")
        self = new_object(cls)
        self._number_, self._step_ = start, step
        return self

    def __iter__(self) -> count:
        return self

    def __next__(self) -> Any:
        number = self._number_
        self._number_ = number + self._step_
        return number

    def __repr__(self) -> str:
        step = "" if isinstance(self._step_, int) and self._step_ == 1 else f", {self._step_!r}"
        return f"{type_name(self)}({self._number_!r}{step})"

    def __reduce__(self) -> tuple:
        return type(self), (self._number_, self._step_)

    def _follow_(self) -> Iterator:
        step = self._step_
        while True:
            number = self._number_
            self._number_ = number + step
            yield number


def _repeat(item: Any, left: int) -> Iterator:
    while left > 0:
        left -= 1
        yield item
    while left:
        yield item
    raise StopIteration  # Unlike a return, this keeps the parameters.


@iterator_class
class repeat:
    def __new__(cls, object: Any, times: int = _ABSENT) -> Iterator:
        left = -1 if times is _ABSENT else max(times if type(times) is int else as_index(times), 0)
        return relabel(_repeat(object, left), cls, RESTART)

    def __length_hint__(self) -> int:
        if (left := _parameters(self)[1]) < 0:
            raise TypeError("len() of unsized object")
        return left

    def __repr__(self) -> str:
        item, left = _parameters(self)
        return f"{type_name(self)}({item!r}{'' if left < 0 else f', {left}'})"

    def __reduce__(self) -> tuple:
        item, left = _parameters(self)
        return type(self), (item,) if left < 0 else (item, left)


def _cycle(items: Iterable) -> Iterator:
    seen = []
    for item in items:
        seen.append(item)
        yield item
    while seen:
        for item in seen:  # noqa: UP028 (the loop steps a list with no iterator)
            yield item


@iterator_class
class cycle:
    def __new__(cls, iterable: Iterable, /) -> Iterator:
        return relabel(_cycle(loop_source(iterable)), cls, CONTINUE_UNTIL_END)


def _accumulate(items: Iterable, function: Callable | None, total: Any) -> Iterator:
    if total is None:
        total = items
    else:
        yield total
    for item in items:
        total = item if total is items else total + item if function is None else function(total, item)
        yield total


@iterator_class
class accumulate:
    def __new__(cls, iterable: Iterable, func: Callable | None = None, *, initial: Any = None) -> Iterator:
        return relabel(_accumulate(iterator_of(iterable), func, initial), cls, CONTINUE)


def _batched(items: Iterable, size: int) -> Iterator[tuple]:
    batch = []
    for item in items:
        batch.append(item)
        if len(batch) == size:
            yield tuple(batch)
            batch = []
    if batch:
        yield tuple(batch)


@iterator_class
class batched:
    def __new__(cls, iterable: Iterable, n: int) -> Iterator[tuple]:
        if as_index(n) < 1:
            raise ValueError("n must be at least one")
        return relabel(_batched(loop_source(iterable), as_index(n)), cls)


def _chain(iterables: Iterable) -> Iterator:
    for iterable in iterables:
        for item in iterable:  # noqa: UP028 (the loop steps a container with no iterator)
            yield item


@iterator_class
class chain:
    __class_getitem__ = classmethod(lambda cls, item: type(list[int])(cls, item))

    def __new__(cls, *iterables: Iterable) -> Iterator:
        return relabel(_chain(iterables), cls, CONTINUE_INNER)

    @classmethod
    def from_iterable(cls, iterables: Iterable, /) -> Iterator:
        return relabel(_chain(loop_source(iterables)), cls, CONTINUE_INNER)


@iterator_class
class compress:
    def __new__(cls, data: Iterable, selectors: Iterable) -> Iterator:
        return relabel((item for item, selected in zip(data, selectors) if selected), cls, CONTINUE)  # noqa: B905


def _dropwhile(predicate: Callable, items: Iterable) -> Iterator:
    dropping = True
    for item in items:
        if not (dropping and predicate(item)):
            dropping = False
            yield item


@iterator_class
class dropwhile:
    def __new__(cls, predicate: Callable, iterable: Iterable, /) -> Iterator:
        return relabel(_dropwhile(predicate, loop_source(iterable)), cls, CONTINUE)


def _takewhile(predicate: Callable, items: Iterable) -> Iterator:
    for item in items:
        if not predicate(item):
            return
        yield item


@iterator_class
class takewhile:
    def __new__(cls, predicate: Callable, iterable: Iterable, /) -> Iterator:
        return relabel(_takewhile(predicate, loop_source(iterable)), cls, CONTINUE)


@iterator_class
class filterfalse:
    def __new__(cls, function: Callable | None, iterable: Iterable, /) -> Iterator:
        return relabel((item for item in iterable if not (item if function is None else function(item))), cls, CONTINUE)


@iterator_class
class starmap:
    def __new__(cls, function: Callable, iterable: Iterable, /) -> Iterator:
        return relabel(mapped_rows(function, loop_source(iterable)), cls, CONTINUE)


@iterator_class
class _grouper:
    pass


def _groupby(items: Iterator, key_of: Callable | None) -> Iterator[tuple]:
    # `item` is the one that has been read but not given out, and `key` is that of the latest one read.
    item = key = _ABSENT
    group_number = 0

    def read() -> None:
        nonlocal item, key
        for following in items:
            key = following if key_of is None else key_of(following)
            item = following
            return
        raise StopIteration  # It passes through the iterator that asked, which may ask again.

    def group(number: int, group_key: Any) -> Iterator:
        nonlocal item, key
        if number == group_number and item is not _ABSENT:
            if not (group_key is key or group_key == key):
                return
            given, item = item, _ABSENT
            yield given
        if number == group_number:
            for given in items:
                key = given_key = given if key_of is None else key_of(given)
                if group_key is not given_key:
                    item = given
                    if not group_key == given_key:  # noqa: SIM201 (only __eq__ is asked)
                        return
                    item = _ABSENT
                yield given
                if number != group_number:
                    return
            raise StopIteration

    def groups(group_key: Any) -> Iterator[tuple]:
        nonlocal group_number
        while True:
            group_number += 1
            while group_key is key or (group_key is not _ABSENT and group_key == key):
                read()
            group_key = key
            yield group_key, relabel(group(group_number, group_key), _grouper, RESTART)

    return groups(_ABSENT)


@iterator_class
class groupby:
    def __new__(cls, iterable: Iterable, key: Callable | None = None) -> Iterator[tuple]:
        return relabel(_groupby(iterator_of(iterable), key), cls, RESTART)


def _islice(items: Iterable, wanted: int, stop: int | None, step: int) -> Iterator:
    # As in CPython, it consumes the items before the start even if it yields nothing, and never reads past the stop.
    end = -1 if stop is None else max(wanted, stop)
    if not end:
        return
    index = 0
    for item in items:
        if index == wanted:
            yield item
            wanted += step
        index += 1
        if index == end:
            return


def _first_of(items: Iterable, left: int) -> Iterator:
    if left:
        for item in items:
            yield item
            left -= 1
            if not left:
                return


def _is_size(number: Any, least: int) -> bool:
    return number is None or (special(number, "__index__") is not None and least <= as_index(number) < 2**63)


@iterator_class
class islice:
    def __new__(
        cls, iterable: Iterable, first: int | None, stop: int | None = _ABSENT, step: int | None = None, /
    ) -> Iterator:
        if stop is _ABSENT and type(first) is int and 0 <= first < 2**61:
            return relabel(_first_of(loop_source(iterable), first), cls, FINISH)
        start, stop = (None, first) if stop is _ABSENT else (first, stop)
        if not _is_size(stop, 0):
            raise ValueError("Stop argument for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
        if not _is_size(start, 0):
            raise ValueError("Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
        if not _is_size(step, 1):
            raise ValueError("Step for islice() must be a positive integer or None.")
        stop = None if stop is None else as_index(stop)
        return relabel(_islice(loop_source(iterable), as_index(start or 0), stop, as_index(step or 1)), cls, FINISH)


def _pairwise(items: Iterator) -> Iterator[tuple]:
    for previous in items:
        for item in items:
            yield previous, item
            previous = item
        return


@iterator_class
class pairwise:
    def __new__(cls, iterable: Iterable, /) -> Iterator[tuple]:
        return relabel(_pairwise(iterator_of(iterable)), cls, FINISH)


def _read_links(source: Iterator, link: list) -> Iterator:
    while True:
        if not link:
            for item in source:
                link.append(item)
                link.append([])
                break
            else:
                raise StopIteration  # Unlike a return, this lets it be asked again.
        item, link = link
        yield item


@iterator_class
class _tee:
    """One of the iterators that tee() returns.

    They share a linked list of [item, next link], whose last link is empty.
    """

    def __copy__(self) -> Iterator:
        return _tee_at(*_parameters(self))

    def __reduce__(self) -> tuple:
        return _tee_at, _parameters(self)


def _tee_at(source: Iterator, link: list) -> Iterator:
    return relabel(_read_links(source, link), _tee, RESTART)


def tee(iterable: Iterable, n: int = 2, /) -> tuple[Iterator, ...]:
    if as_index(n) < 0:
        raise ValueError("n must be >= 0")
    if not n:
        return ()
    source = iterator_of(iterable)
    source, link = _parameters(source) if type(source) is _tee else (source, [])
    return tuple([_tee_at(source, link) for _ in range(n)])


def _zip_two(first: Iterator, second: Iterator, filler: Any) -> Iterator[tuple]:
    for item in first:
        for other in second:
            yield item, other
            break
        else:
            yield item, filler
            for item in first:
                yield item, filler
            return
    for other in second:
        yield filler, other


def _zip_longest(columns: list, filler: Any) -> Iterator[tuple]:
    running = len(columns)
    while running:
        row = [filler] * len(columns)
        for place, column in enumerate(columns):
            for row[place] in column:  # noqa: B020
                break
            else:
                running -= column is not _ENDED
                columns[place] = _ENDED
        if running:
            yield tuple(row)


_ENDED = ()


@iterator_class
class zip_longest:
    def __new__(cls, *iterables: Iterable, fillvalue: Any = None) -> Iterator[tuple]:
        if len(iterables) == 2:
            return relabel(_zip_two(iterator_of(iterables[0]), iterator_of(iterables[1]), fillvalue), cls)
        return relabel(_zip_longest([iterator_of(iterable) for iterable in iterables], fillvalue), cls)


__all__ = [name for name, value in globals().items() if name[0] != "_" and getattr(value, "__module__", "") == __name__]
