import copy
from dataclasses import *
from typing import ClassVar


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


@dataclass(order=True)
class Item:
    price: float
    name: str = field(default="", compare=False)
    tags: list[str] = field(default_factory=list, repr=False, metadata={"unit": 1})
    made: ClassVar[int] = 0
    scale: InitVar[int] = 1
    total: float = field(init=False)

    def __post_init__(self, scale):
        self.total = self.price * scale


item = Item(2.5, "pen", scale=4)
print(item, item.tags, Item(1) < item, Item(1, "a") == Item(1, "b"), item == 3, vars(item), Item.__match_args__)
print([(each.name, each.type, each.init, dict(each.metadata)) for each in fields(item)], is_dataclass(Item), Item.name)
print(asdict(item), astuple(item), replace(item, price=1), copy.deepcopy(item))
for action in (
    Item,
    lambda: Item(1, colour=2),
    lambda: hash(item),
    lambda: item < 3,
    lambda: replace(item, total=1),
    lambda: asdict(3),
):
    attempt(action)


@dataclass(frozen=True, slots=True)
class Point:
    x: int
    y: int = 0


@dataclass(frozen=True)
class Line:
    points: tuple
    _: KW_ONLY
    width: int = 1


point = Point(1)
line = Line((point, Point(2, 3)), width=2)
print(line, hash(point) == hash((1, 0)), Point.__slots__, asdict(line), copy.copy(point), copy.deepcopy(line) == line)
for action in (
    lambda: setattr(point, "x", 2),
    lambda: delattr(line, "width"),
    lambda: Line((), 2),
    lambda: point.__dict__,
):
    attempt(action)


@dataclass
class Node:
    value: int
    next: "Node | None" = None


@dataclass(kw_only=True)
class Labelled(Node):
    label: str


node = Labelled(1, label="a")
node.next = node
print(node)
match node:
    case Node(value, _):
        print(value)
Made = make_dataclass(
    "Made", ["a", ("b", int), ("c", int, field(default=3))], namespace={"sum": lambda self: self.a + self.c}
)
print(Made(1, 2), Made(1, 2).sum(), Made.__module__)
attempt(lambda: make_dataclass("Bad", [("a", int, 1), "b"]))
attempt(lambda: make_dataclass("Bad", [("a", list, [])]))
attempt(lambda: make_dataclass("Bad", ["a"], bases=(Line,)))
attempt(lambda: make_dataclass("Bad", ["a", "a"]))
attempt(lambda: field(default=1, default_factory=list))
