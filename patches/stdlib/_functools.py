"""Faster versions of parts of `functools`. The host's own functools module imports them from here."""

from __future__ import annotations

from _runtime import (
    MISSING,
    Any,
    Callable,
    GenericAlias,
    Iterable,
    function,
    hide_code,
    is_iterable,
    made_by_new,
    method,
    new_object,
    set_general_form,
    show_items,
)

_NO_ITEM = object()


def reduce(function: Callable, iterable: Iterable, initial: Any = MISSING, /) -> Any:
    if not is_iterable(iterable):
        raise TypeError("reduce() arg 2 must support iteration")
    if initial is MISSING:
        iterable = iter(iterable)
        initial = next(iterable, _NO_ITEM)
        if initial is _NO_ITEM:
            raise TypeError("reduce() of empty iterable with no initial value")
    for item in iterable:
        initial = function(initial, item)
    return initial


@made_by_new
class partial:
    __module__ = "functools"
    __slots__ = ("func", "args", "keywords", "__dict__", "__weakref__")
    __class_getitem__ = classmethod(GenericAlias)

    def __new__(cls, func: Callable, /, *args: Any, **keywords: Any) -> partial:
        if not callable(func):
            raise TypeError("the first argument must be callable")
        if type(func) is partial and not func.__dict__:
            func, args, keywords = func.func, func.args + args, func.keywords | keywords
        self = new_object(cls)
        self.func, self.args, self.keywords = func, args, keywords
        return self

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        if keywords or self.keywords:
            return self.func(*(self.args + args), **(self.keywords | keywords))
        return self.func(*(self.args + args))

    def __repr__(self) -> str:
        items = [("", item) for item in (self.func, *self.args)] + [(f"{k}=", v) for k, v in self.keywords.items()]
        name = "functools.partial" if type(self) is partial else type(self).__name__
        return show_items(self, f"{name}(", items, ")", "...", "%s%r".__mod__)

    def __reduce__(self) -> tuple:
        return type(self), (self.func,), (self.func, self.args, self.keywords, self.__dict__ or None)

    def __setstate__(self, state: tuple) -> None:
        if not (isinstance(state, tuple) and len(state) == 4 and callable(state[0]) and isinstance(state[1], tuple)):
            raise TypeError("invalid partial state")
        func, args, keywords, attributes = state
        if not isinstance(keywords, dict | None):
            raise TypeError("invalid partial state")
        self.func, self.args = func, tuple(args)
        self.keywords = keywords if type(keywords) is dict else dict(keywords or ())
        self.__dict__ = attributes or {}


class KeyWrapper:
    __module__ = "functools"
    __slots__ = ("_compare", "obj")

    def __init__(self, compare: Callable, obj: Any) -> None:
        self._compare, self.obj = compare, obj

    def __lt__(self, other: KeyWrapper) -> bool:
        return self._compare(self.obj, other.obj) < 0

    def __le__(self, other: KeyWrapper) -> bool:
        return self._compare(self.obj, other.obj) <= 0

    def __eq__(self, other: KeyWrapper) -> bool:
        return self._compare(self.obj, other.obj) == 0

    def __gt__(self, other: KeyWrapper) -> bool:
        return self._compare(self.obj, other.obj) > 0

    def __ge__(self, other: KeyWrapper) -> bool:
        return self._compare(self.obj, other.obj) >= 0


def _make_key(compare: Callable, obj: Any) -> KeyWrapper:
    return KeyWrapper(compare, obj)


def cmp_to_key(mycmp: Callable) -> Callable:
    return method(_make_key, mycmp)


for _caller in (reduce, partial.__call__, KeyWrapper.__lt__):
    hide_code(_caller.__code__)

# lru_cache makes two wrappers. One takes exactly the function's positional parameters, so the VM can call it by its
# fast path. The other is general, and takes over any other call. Both are compiled from one of these templates, so that
# neither has to call a shared helper.
_UNBOUNDED = """
    def {name}({parameters}):
        nonlocal hits, misses
        key = {key}
        value = cache.get(key, MISSING)
        if value is not MISSING:
            hits += 1
            return value
        misses += 1
        cache[key] = value = target({arguments})
        return value
"""
# The entries form a circular linked list of [older, newer, key, value]. The sentinel `ring` follows the newest.
_BOUNDED = """
    def {name}({parameters}):
        nonlocal hits, misses
        key = {key}
        link = cache.get(key)
        if link is not None:
            hits += 1
            older, newer = link[0], link[1]
            if newer is not ring:
                older[1], newer[0], newest = newer, older, ring[0]
                link[0], link[1] = newest, ring
                newest[1] = ring[0] = link
            return link[3]
        misses += 1
        value = target({arguments})
        _remember(cache, ring, maxsize, key, value)
        return value
"""
_FACTORY = """
def make(target, maxsize, typed, cache, ring):
    hits = misses = 0
    {specialized}
    {general}
    def counts(reset):
        nonlocal hits, misses
        if reset:
            hits = misses = 0
        return hits, misses
    return specialized, general, counts
"""
_MAX_ARGUMENTS = 6


def _remember(cache: dict, ring: list, maxsize: int, key: Any, value: Any) -> None:
    link = [ring[0], ring, key, value]
    if cache.setdefault(key, link) is link:
        ring[0][1] = link
        ring[0] = link
        if len(cache) > maxsize:
            oldest = ring[1]
            ring[1], oldest[1][0] = oldest[1], ring
            del cache[oldest[2]]


def _general_key(args: tuple, keywords: dict, typed: bool) -> object:
    if len(args) == 1 and not (keywords or typed):
        return args[0] if type(args[0]) is int or type(args[0]) is str else args
    key = (*args, MISSING, *keywords.items()) if keywords else args
    if typed:
        return key + tuple([type(value) for value in ((*args, *keywords.values()) if keywords else args)])
    return key


def _factory(text: str, count: int) -> Callable:
    names = "".join([f"a{index}, " for index in range(count)])
    # As in CPython, a lone int is not the same key as an equal float or bool.
    key = "a0 if type(a0) is int or type(a0) is str else (a0,)" if count == 1 else f"({names})"
    specialized = text.format(name="specialized", parameters=names, key=key, arguments=names)
    anything = "*args, **keywords"
    key = "_general_key(args, keywords, typed) if keywords or typed or len(args) == 1 else args"
    general = text.format(name="general", parameters=anything, key=key, arguments=anything)
    exec(
        compile(_FACTORY.format(specialized=specialized, general=general), "<lru_cache>", "exec"), globals(), made := {}
    )
    for constant in made["make"].__code__.co_consts:
        hide_code(constant)
    return made["make"]


_FACTORIES = [[_factory(text, count) for count in range(_MAX_ARGUMENTS + 1)] for text in (_UNBOUNDED, _BOUNDED)]


def _lru_cache_wrapper(target: Callable, maxsize: int | None, typed: bool, info_class: type) -> Callable:
    count = min(target.__code__.co_argcount, _MAX_ARGUMENTS) if type(target) is function else 1
    cache, ring = {}, []
    ring += ring, ring
    specialized, general, counts = _FACTORIES[maxsize is not None][count](target, maxsize, typed, cache, ring)
    set_general_form(specialized, general)

    def cache_info() -> tuple:
        return info_class(*counts(False), maxsize, len(cache))

    def cache_clear() -> None:
        counts(True)
        cache.clear()
        ring[0] = ring[1] = ring

    wrapper = general if typed else specialized
    wrapper.cache_info, wrapper.cache_clear = cache_info, cache_clear
    return wrapper
