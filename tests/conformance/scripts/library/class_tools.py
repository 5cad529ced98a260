import abc
import collections
import contextlib
import copy
import numbers
import threading
import types
import warnings
import weakref
from collections.abc import *


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self): ...
    @property
    @abc.abstractmethod
    def name(self): ...


class Square(Shape):
    name = "square"

    def area(self):
        return 4


attempt(Shape)
print(Square().area(), isinstance(Square(), Shape), isinstance(1, Shape), Shape.register(int), isinstance(True, Shape))
kinds = [
    Hashable,
    Iterable,
    Iterator,
    Sized,
    Container,
    Callable,
    Reversible,
    Sequence,
    MutableSequence,
    Set,
    Mapping,
    Generator,
    Buffer,
]
for value in (
    1,
    "",
    b"",
    [],
    (),
    {},
    set(),
    range(1),
    iter([]),
    (x for x in ""),
    len,
    {}.keys(),
    collections.deque(),
    map(abs, []),
    collections.Counter(),
):
    print(type(value).__name__, [kind.__name__ for kind in kinds if isinstance(value, kind)])
print(
    [isinstance(value, kind) for value in (1, 1.0, 1j, "") for kind in (numbers.Integral, numbers.Real, numbers.Number)]
)


class Slotted:
    __slots__ = ("a", "__b")


class Tagged(list):
    tag = None


class Board:
    def __init__(self):
        self.rows, self.turn, self.pair = [[0, 1], [2]], 1, (1, [2])
        self.me = self


class Stateful:
    def __getstate__(self):
        return 5

    def __setstate__(self, state):
        self.state = state


board = Board()
deep, shallow = copy.deepcopy(board), copy.copy(board)
print(
    deep.rows == board.rows,
    deep.rows[0] is board.rows[0],
    deep.me is deep,
    shallow.rows is board.rows,
    deep.pair[1] is board.pair[1],
    list(vars(deep)),
)
board.extra = {1: {2}}
print(copy.deepcopy(board).extra, copy.copy(Stateful()).state)
slotted, tagged = Slotted(), Tagged([[1]])
slotted.a, tagged.tag = [1], [2]
print(copy.deepcopy(slotted).a, copy.deepcopy(tagged), copy.copy(tagged).tag is tagged.tag, type(copy.copy(tagged)))
Point = collections.namedtuple("Point", "x y")
for value in (
    collections.deque([[1]], 3),
    collections.Counter("aab"),
    collections.OrderedDict(a=[1]),
    collections.defaultdict(list, a=[1]),
    Point(1, [2]),
    frozenset([1]),
    bytearray(b"a"),
    ValueError("x", [1]),
    slice(1, [2]),
    types.SimpleNamespace(a=[1]),
    collections.ChainMap({1: 2}),
    collections.UserDict(a=1),
):
    print(copy.copy(value), repr(copy.deepcopy(value)))
attempt(lambda: copy.copy(x for x in ""))


@contextlib.contextmanager
def noted(name):
    print("enter", name)
    try:
        yield name
    except KeyError:
        print("caught")
    finally:
        print("leave", name)


with contextlib.ExitStack() as stack, contextlib.suppress(ValueError):
    stack.callback(print, "callback")
    print(stack.enter_context(noted("a")))
    with noted("b"):
        raise KeyError
    raise ValueError


def failing():
    with noted("c"):
        1 / 0


attempt(failing)
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    warnings.warn("old", DeprecationWarning)
    warnings.simplefilter("error", UserWarning)
    attempt(lambda: warnings.warn("bad"))
print([(str(each.message), each.category) for each in caught])
print(
    weakref.ref(board)() is board,
    weakref.proxy(board).turn,
    len(weakref.WeakValueDictionary(a=board)),
    board in weakref.WeakSet([board]),
)
print(weakref.WeakKeyDictionary({board: 1})[board])
attempt(lambda: weakref.ref(1))
attempt(lambda: weakref.ref(slotted))
lock = threading.Lock()
with lock, threading.RLock():
    print(lock.locked(), lock.acquire(False), threading.current_thread().name)
attempt(lock.release)
print(
    types.new_class("Made", (Square,)).__mro__[1:],
    types.MethodType(len, "abc")(),
    types.MappingProxyType({1: 2}),
    isinstance(failing, types.FunctionType),
)
