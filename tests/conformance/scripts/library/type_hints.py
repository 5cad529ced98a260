import collections.abc
from typing import *


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


T, K = TypeVar("T"), TypeVar("K", bound=int, covariant=True)
P, Ts = ParamSpec("P"), TypeVarTuple("Ts")
hints = [
    List[int],
    Dict[str, List[T]],
    Tuple[int, ...],
    Tuple[()],
    Optional[int],
    Union[int, str, None],
    Union[int],
    Any,
    Callable[[int, str], bool],
    Callable[..., T],
    Callable[P, T],
    Literal[1, "a"],
    Annotated[int, "x"],
    List["Node"],
    Type[K],
    Final[int],
    ClassVar,
    List[int] | None,
    int | List[int],
    T | None,
    list[T],
    Iterator[int],
    Deque[int],
    NoReturn,
    List,
    Dict[T, K][int, str],
    Optional[T][int],
    list[T][int],
    Generator[int, None, None],
    int | None,
    Any | None,
    collections.abc.Callable[[int], str],
    Unpack[Ts],
    NewType("Id", int),
    Callable[[], None],
]
for hint in hints:
    print(hint, get_origin(hint) is Annotated or get_origin(hint), get_args(hint))
print(List[int] == List[int], Union[int, str] == Union[str, int] == (int | str), len({List[int], List[int], Set[int]}))
print(
    isinstance([], List),
    isinstance(len, Callable),
    isinstance(1, Union[int, str]),
    issubclass(dict, Mapping),
    cast(int, ""),
)
for action in (
    lambda: isinstance([], List[int]),
    List,
    lambda: Dict[int],
    lambda: List[int][int],
    lambda: isinstance(1, Any),
    lambda: Generic[int],
):
    attempt(action)


class Stack(Generic[T]):
    def __init__(self):
        self.items: List[T] = []

    def push(self, item: T, other: "Optional[Stack[T]]" = None) -> None:
        pass


class Numbers(Stack[int], Iterable[int]):
    limit: "int"

    def __iter__(self):
        return iter(self.items)


print(
    Stack[int],
    Stack[int]().__orig_class__,
    Stack.__parameters__,
    Numbers.__mro__,
    list(Numbers()),
    Numbers.__orig_bases__,
)
print(get_type_hints(Stack.push), get_type_hints(Numbers))
attempt(lambda: Stack[int, str])
attempt(lambda: Numbers[int])


@runtime_checkable
class Closer(Protocol):
    def close(self): ...


class Compared(Protocol[T]):
    def compare(self, other: T): ...


class Door(Compared[int]):
    def __init__(self, size):
        self.size = size

    def close(self):
        pass


print(
    isinstance(Door(1), Closer),
    isinstance(1, Closer),
    issubclass(Door, Closer),
    isinstance(1, SupportsInt),
    isinstance("", SupportsAbs),
)
attempt(Closer)
attempt(lambda: isinstance(1, Compared))


class Pair(NamedTuple):
    "Two things."

    left: int
    right: str = "r"

    def swapped(self):
        return self.right, self.left


print(
    Pair(1),
    Pair(1).swapped(),
    Pair.__annotations__,
    Pair.__doc__,
    Pair._field_defaults,
    NamedTuple("N", [("a", int)])(1),
    Pair,
)


class Film(TypedDict, total=False):
    title: Required[str]
    year: int


print(Film(title="a"), Film.__required_keys__, Film.__optional_keys__, is_typeddict(Film), get_type_hints(Film))


class Box[T: int, *Ts, **P]:
    def get[U: (int, str)](self, other: U) -> T: ...


type Tree[T] = T | list[Tree[T]]
print(
    Box.__type_params__,
    Box.__type_params__[0].__bound__,
    Box.get.__type_params__[0].__constraints__,
    Tree,
    Tree[int],
    Tree.__value__,
)


@overload
def twice(value: int) -> int: ...
def twice(value):
    return value * 2


print(twice(2), len(get_overloads(twice)), TYPE_CHECKING)
