import doctest
import functools
import gc
import graphlib
import importlib
import inspect
import keyword
import queue
import reprlib
import sys
import traceback


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


def sample(a, b: int = 1, /, c=2, *rest, d, e: str = "x", **more) -> list[int]:
    """Doubles.

    >>> [2 * n
    ...  for n in range(3)]
    [0, 2, 4]
    >>> print("a\\n\\nb c")  # doctest: +ELLIPSIS
    a
    <BLANKLINE>
    b...
    >>> 1 / 0
    Traceback (most recent call last):
        ...
    ZeroDivisionError: division by zero
    """
    yield


class Thing:
    def __init__(self, size=0):
        pass

    def grow(self, by):
        return inspect.currentframe().f_back.f_code.co_name, inspect.currentframe().f_locals["by"]


for subject in (
    sample,
    Thing,
    Thing().grow,
    functools.partial(sample, 1, d=4),
    functools.cache(sample),
    lambda *, k: 0,
):
    print(
        inspect.signature(subject),
        inspect.isfunction(subject) and inspect.isgeneratorfunction(inspect.unwrap(subject)) and subject is sample,
    )
bound = inspect.signature(sample).bind(1, 2, 3, 4, d=5, z=6)
bound.apply_defaults()
print(bound, bound.args, bound.kwargs, inspect.getfullargspec(Thing.grow), inspect.getdoc(sample)[:16], Thing().grow(3))
attempt(lambda: inspect.signature(sample).bind(d=1))
print(
    [name for name, _ in inspect.getmembers(Thing(), inspect.ismethod) if name == "grow"],
    inspect.getgeneratorstate(sample(1, d=1)),
)


def fail():
    try:
        {}["key"]
    except KeyError as error:
        raise ValueError("bad") from error


try:
    fail()
except ValueError as error:
    print([line for line in traceback.format_exc().splitlines() if not line.startswith(" ")])
    print(
        [(frame.name, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)],
        traceback.format_exception_only(error),
    )
print(
    doctest.testmod(),
    importlib.import_module("os.path").sep,
    keyword.iskeyword("if"),
    gc.isenabled(),
    reprlib.repr(list(range(50))),
)
print(list(graphlib.TopologicalSorter({1: [2, 3], 2: [3]}).static_order()))
for kind in (queue.Queue, queue.LifoQueue, queue.PriorityQueue, queue.SimpleQueue):
    waiting = kind()
    for item in (2, 3, 1):
        waiting.put(item)
    print([waiting.get() for _ in range(waiting.qsize())], waiting.empty())
    attempt(waiting.get_nowait)
