"""The objects that expressions such as `list[int]` and `int | None` give."""


def show_type(item: object) -> str:
    if type(item) is list:
        return f"[{', '.join(map(show_type, item))}]"
    return "..." if item is ... else full_name(item) if isinstance(item, type) else repr(item)


def parameters_of(args: tuple) -> tuple:
    found = {}
    for item in args:
        if not isinstance(item, type):
            inner = (item,) if hasattr(item, "__typing_subst__") else getattr(item, "__parameters__", ())
            found.update(dict.fromkeys(inner))
    return tuple(found)


def substitute(alias: object, given: object) -> tuple:
    parameters, given = alias.__parameters__, given if type(given) is tuple else (given,)
    if not parameters:
        raise TypeError(f"{alias!r} is not a generic class")
    if len(given) != len(parameters):
        amount = "many" if len(given) > len(parameters) else "few"
        raise TypeError(f"Too {amount} arguments for {alias!r}; actual {len(given)}, expected {len(parameters)}")
    chosen = dict(zip(parameters, given, strict=True))

    def replace(item: object) -> object:
        inner = parameters_of((item,))
        return item if not inner else chosen[item] if inner[0] is item else item[tuple([chosen[one] for one in inner])]

    return tuple(map(replace, alias.__args__))


def make_union(left: object, right: object) -> object:
    if type(left) is type(right) is type and left is not right:
        return UnionType((left, right))
    members = []
    for side in (left, right):
        if not (side is None or isinstance(side, (type, GenericAlias, UnionType))):
            return NotImplemented
        for member in side.__args__ if type(side) is UnionType else (NoneType if side is None else side,):
            if member not in members:
                members.append(member)
    return members[0] if len(members) == 1 else UnionType(tuple(members))


@made_by_new
class GenericAlias:
    __module__ = "types"
    __parameters__ = property(lambda self: parameters_of(self.__args__))
    __unpacked__ = False
    __or__ = make_union

    def __new__(cls, origin: type, args: object, /) -> GenericAlias:
        self = new_object(cls)
        self.__origin__, self.__args__ = origin, args if type(args) is tuple else (args,)
        return self

    def __ror__(self, other: object) -> object:
        return make_union(other, self)

    def __repr__(self) -> str:
        args = ", ".join(map(show_type, self.__args__)) or "()"
        return f"{'*' if self.__unpacked__ else ''}{show_type(self.__origin__)}[{args}]"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, GenericAlias):
            return NotImplemented
        return self.__origin__ == other.__origin__ and self.__args__ == other.__args__

    def __hash__(self) -> int:
        return hash(self.__origin__) ^ hash(self.__args__)

    def __call__(self, /, *args: object, **keywords: object) -> object:
        return self.__origin__(*args, **keywords)

    def __getitem__(self, given: object) -> GenericAlias:
        return GenericAlias(self.__origin__, substitute(self, given))

    def __getattr__(self, name: str) -> object:
        if name in ("__origin__", "__bases__", "__copy__", "__deepcopy__"):
            raise AttributeError(name)
        return getattr(self.__origin__, name)

    def __iter__(self) -> Iterator:
        unpacked = GenericAlias(self.__origin__, self.__args__)
        unpacked.__unpacked__ = True
        yield unpacked

    def __mro_entries__(self, bases: tuple) -> tuple:
        return (self.__origin__,)

    def __instancecheck__(self, instance: object) -> bool:
        raise TypeError("isinstance() argument 2 cannot be a parameterized generic")

    def __subclasscheck__(self, cls: type) -> bool:
        raise TypeError("issubclass() argument 2 cannot be a parameterized generic")

    def __reduce__(self) -> tuple:
        return type(self), (self.__origin__, self.__args__)


class UnionType:
    __module__ = "types"
    __parameters__ = GenericAlias.__parameters__
    __or__, __ror__ = make_union, GenericAlias.__ror__

    def __init__(self, members: tuple) -> None:
        self.__args__ = members

    def __repr__(self) -> str:
        return " | ".join(["None" if member is NoneType else show_type(member) for member in self.__args__])

    def __eq__(self, other: object) -> bool:
        return set(self.__args__) == set(other.__args__) if type(other) is UnionType else NotImplemented

    def __hash__(self) -> int:
        return hash(frozenset(self.__args__))

    def __getitem__(self, given: object) -> object:
        union, *others = substitute(self, given)
        for other in others:
            union |= other
        return union

    def __instancecheck__(self, instance: object) -> bool:
        return isinstance(instance, self.__args__)

    def __subclasscheck__(self, cls: type) -> bool:
        return issubclass(cls, self.__args__)


for _ in (list, tuple, dict, set, frozenset, enumerate, mappingproxy):
    define(_, "__class_getitem__", classmethod(lambda cls, args: GenericAlias(cls, args)))
