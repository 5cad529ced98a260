import types


def attempt(action):
    try:
        print(action())
    except TypeError as error:
        print("TypeError", error)


class Plain:
    pass


class Holder:
    held = Plain()


holder = Holder()
print(type(holder.held).__name__)
Plain.__get__ = lambda self, instance, owner: "got"
print(holder.held)
Plain.__set__ = lambda self, instance, value: print("set", value)
holder.held = 1
del Plain.__get__, Plain.__set__
print(type(holder.held).__name__)


class Meta(type):
    pass


class Made(metaclass=Meta):
    pass


print(type(Made()).__name__)
Meta.__call__ = lambda cls: "called"
print(Made())


class Lazy(types.ModuleType):
    answer = property(lambda self: 42)


module = types.ModuleType("module")
module.__class__ = Lazy
print(module.answer)


class Listed(list):
    pass


class Mapped(dict):
    pass


attempt(lambda: setattr(Listed(), "__class__", Mapped))
attempt(lambda: type("Both", (map, Exception), {}))
attempt(lambda: type("Both", (map, list), {}))


class Failure(Exception):
    def __init__(self, detail):
        super().__init__("failed")
        self._args = self._cause = self._trace = detail


try:
    raise Failure("detail")
except Failure as failure:
    print(failure, failure.args, failure.__cause__, vars(failure))


class Slotted:
    __slots__ = ("value",)


class WithDefault(Slotted):
    value = 5


instance = WithDefault()
print(instance.value)
instance.value = 7
print(instance.value, WithDefault.value)


class AlwaysEqual(type):
    __hash__ = type.__hash__

    def __eq__(cls, other):
        return True


print([cls.__name__ for cls in AlwaysEqual("C", (AlwaysEqual("A", (), {}), AlwaysEqual("B", (), {})), {}).__mro__])


# isinstance() believes the __class__ that __getattribute__ gives, whenever the class got that method.
class Forwarding:
    def __init__(self, target):
        self.target = target

    def __getattribute__(self, name):
        return getattr(object.__getattribute__(self, "target"), name)


class Ordinary:
    def __init__(self, target):
        self.target = target


def kinds_of(proxy):
    match proxy:
        case Ordinary() | list():
            matches = True
        case _:
            matches = False
    return matches, [isinstance(proxy, cls) for cls in (int, list, (str, list), int | str, Forwarding, Ordinary)]


Inheriting, Earlier = type("Inheriting", (Forwarding,), {}), type("Earlier", (Ordinary,), {})
print(kinds_of(Forwarding(1)), kinds_of(Inheriting([])), kinds_of(Earlier(1)))
Ordinary.__getattribute__ = Forwarding.__getattribute__
print(kinds_of(Ordinary(1)), kinds_of(Earlier([])), kinds_of(type("Later", (Ordinary,), {})("")))
