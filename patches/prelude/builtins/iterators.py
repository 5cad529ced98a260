"""iter(), next() and the builtin iterators. Generators do the work wherever a step may run Python code."""

# These say how a generator that acts as a builtin iterator continues after an exception has passed through it. See
# Generator::Recovery in core_cu/memory/layout.h.
RESTART, CONTINUE_UNTIL_END, CONTINUE_INNER = RECOVERY_RESTART, RECOVERY_CONTINUE, RECOVERY_CONTINUE_INNER
# This one also continues after its source has raised StopIteration, since the source may have more later.
CONTINUE = RECOVERY_CONTINUE | ASKS_AGAIN
# This one ends at any exception, but passes on its source's StopIteration with the value that it has.
FINISH = RECOVERY_FINISH | ASKS_AGAIN


def is_iterable(value: Any) -> bool:
    if special(value, "__iter__") is not None:
        return True
    return special(value, "__getitem__") is not None and not opts_out(value, "__iter__")


def iterate_by_protocol(iterable: Any) -> Iterator:
    """Returns what a loop should step.

    A loop resumes a generator faster than it calls a __next__. So a stand-in's iterator class may have a `_follow_`: a
    generator method that gives the same items, and keeps the iterator's state up to date. Subclasses do not use it.
    """
    method = special(iterable, "__iter__")
    if method is None:
        if not is_iterable(iterable):
            raise TypeError(f"'{type_name(iterable)}' object is not iterable")
        return relabel(items_by_index(iterable, 0, 1), sequence_iterator, RESTART)
    result = method()
    if result is iterable and (follow := class_attributes(type(result)).get("_follow_")) is not None:
        return relabel(follow(result), follower, RESTART)
    if special(result, "__next__") is None:
        raise TypeError(f"iter() returned non-iterator of type '{type_name(result)}'")
    return result


def items_by_index(sequence: Any, index: int, step: int) -> Iterator:
    while index >= 0:
        try:
            item = sequence[index]
        except (IndexError, StopIteration):
            return
        yield item
        index += step


def results_of(function: Callable) -> Iterator:
    while True:
        yield function()


def results_until(function: Callable, sentinel: Any) -> Iterator:
    try:
        while (item := function()) is not sentinel and not sentinel == item:
            yield item
    except StopIteration:
        return


sequence_iterator = iterator_class(type("iterator", (), {"__module__": "builtins"}))
follower = iterator_class(type("iterator", (), {"__module__": "builtins"}))
callable_iterator = iterator_class(type("callable_iterator", (), {"__module__": "builtins"}))


@body
def iter(source: Any, sentinel: Any = MISSING, /) -> Iterator:
    if sentinel is MISSING:
        return source if type(result := iterate_by_protocol(source)) is follower else result
    if not callable(source):
        raise TypeError("iter(object, sentinel): object must be callable")
    return relabel(results_until(source, sentinel), callable_iterator, RESTART)


def checked_iterator(iterable: Any, /) -> Iterator:
    """The body of iterator_of() and loop_source(). It is like iter(), but a `for` loop can use the result safely.

    A loop calls __iter__ again, and a user's iterator may lack that method or may restart when it is called.
    """
    result = iterate_by_protocol(iterable)
    if type(result) is not follower and type(class_lookup(type(result), "__iter__")) is not type(iter):
        return relabel(results_of(special(result, "__next__")), callable_iterator, RESTART)
    return result


iterator_of, loop_source = attach_body(iterator_of, checked_iterator), attach_body(loop_source, checked_iterator)


@body
def next(source: Any, default: Any = MISSING, /) -> Any:
    if type(source) is generator:
        for item in source:
            return item
        return default
    method = special(source, "__next__")
    if method is None:
        raise TypeError(f"'{type_name(source)}' object is not an iterator")
    if default is MISSING:
        return method()
    try:
        return method()
    except StopIteration:
        return default


for _ in (enumerate, zip):
    extend(_, "iter next")({})
for _ in (list_iterator, tuple_iterator, range_iterator, str_iterator, bytes_iterator, set_iterator, reversed):
    extend(_, "iter next")({"__length_hint__": as_method(count_left)})
for _ in (list_reverseiterator, dict_keyiterator, dict_valueiterator, dict_itemiterator):
    extend(_, "iter next")({"__length_hint__": as_method(count_left)})


def numbered(items: Iterable, number: int) -> Iterator:
    for item in items:
        yield number, item
        number += 1


@constructor(enumerate)
def _(iterable: Iterable, start: int = 0) -> Iterator:
    start = as_index(start)
    if type(iterable) in (list, tuple, str) and -(2**60) < start < 2**60:
        return enumerate(iterable, start)
    return relabel(numbered(loop_source(iterable), start), enumerate, CONTINUE)


def zipped_pairs(left: Iterable, right: Iterator, strict: bool) -> Iterator:
    for first in left:
        for second in right:
            yield first, second
            break
        else:
            if strict:
                check_all_ended([left, right], 1)
            return
    if strict:
        check_all_ended([left, right], 0)
        raise StopIteration  # Unlike a return, this lets it be asked again.


def zipped_rows(columns: list[Iterator], strict: bool) -> Iterator:
    while columns:
        row = []
        for column in columns:
            for item in column:
                row.append(item)
                break
            else:
                if strict:
                    check_all_ended(columns, len(row))
                raise StopIteration
        yield tuple(row)


def check_all_ended(columns: list[Iterator], first_ended: int) -> None:
    for place in range(first_ended or 1, len(columns)):
        if first_ended or next(columns[place], columns) is not columns:
            earlier = "argument 1" if place == 1 else f"arguments 1-{place}"
            raise ValueError(f"zip() argument {place + 1} is {'shorter' if first_ended else 'longer'} than {earlier}")


@constructor(zip)
def _(*iterables: Iterable, strict: bool = False) -> Iterator:
    if len(iterables) != 2:
        columns = [iterator_of(iterable) for iterable in iterables]
        return relabel(zipped_rows(columns, strict), zip, RESTART if strict else RESTART | ASKS_AGAIN)
    if strict:
        return relabel(zipped_pairs(iterator_of(iterables[0]), iterator_of(iterables[1]), True), zip, RESTART)
    return relabel(zipped_pairs(loop_source(iterables[0]), iterator_of(iterables[1]), False), zip, CONTINUE)


@constructor(reversed)
def _(sequence: Any, /) -> Iterator:
    method = special(sequence, "__reversed__")
    if method is not None:
        return method()
    if special(sequence, "__getitem__") is None or opts_out(sequence, "__reversed__"):
        raise TypeError(f"'{type_name(sequence)}' object is not reversible")
    return relabel(items_by_index(sequence, len(sequence) - 1, -1), reversed)


def mapped(function: Callable, items: Iterable) -> Iterator:
    for item in items:
        yield function(item)


def mapped_pairs(function: Callable, pairs: Iterable) -> Iterator:
    for first, second in pairs:
        yield function(first, second)


def mapped_rows(function: Callable, rows: Iterable) -> Iterator:
    for row in rows:
        yield function(*row)


@iterator_class
class map:
    def __new__(cls, function: Callable = MISSING, iterable: Iterable = MISSING, /, *others: Iterable) -> Iterator:
        if iterable is MISSING:
            raise TypeError("map() must have at least two arguments.")
        if not others:
            return relabel(mapped(function, loop_source(iterable)), cls, CONTINUE)
        rows = zip(iterable, *others)  # noqa: B905
        return relabel((mapped_pairs if len(others) == 1 else mapped_rows)(function, rows), cls, CONTINUE)


def true_items(items: Iterable) -> Iterator:
    for item in items:
        if item:
            yield item


def accepted_items(accepts: Callable, items: Iterable) -> Iterator:
    for item in items:
        if accepts(item):
            yield item


@iterator_class
class filter:
    def __new__(cls, function: Callable | None, iterable: Iterable, /) -> Iterator:
        items = loop_source(iterable)
        return relabel(true_items(items) if function is None else accepted_items(function, items), cls, CONTINUE)
