"""Each way of reaching an attribute through super(), and of calling a class that has its own __new__."""

import abc


def show(call):
    try:
        print(call())
    except (AttributeError, TypeError) as error:
        print(type(error).__name__, error)


class Base:
    label = "base"

    def __new__(cls, *args, **keywords):
        made = super(Base, cls).__new__(cls)
        made.given = args, keywords
        return made

    def echo(self, *args, **keywords):
        return args, keywords

    @property
    def size(self):
        return len(self.given[0])

    @property
    def broken(self):
        raise AttributeError("from the getter")

    @classmethod
    def owner(cls, **keywords):
        return cls.__name__, keywords


class Child(Base):
    label = "child"

    def __init__(self, *args, **keywords):
        self.was_initialized = True

    def reads(self):
        yield super().label, super().size, super().echo(*"ab", c=1), super().owner(d=2), super().__class__
        yield super().__thisclass__, super().__self__ is self, super(Child, self).echo(1), super(Child, Child).owner()
        show(lambda self=self: super(Child, self).absent)
        show(lambda self=self: super(Child, self).absent())
        show(lambda self=self: super(Child, self).broken)


for count in range(5):
    made = Child(*range(count))
    print(made.given, made.was_initialized, Base(*range(count), key=1).given)
print(list(made.reads()))
nothing, five = None, 5
print(super(Child, made).label, type(super(Child, Child).size), super(Child, nothing).__self__)
show(lambda: super(Child, five).label)
show(lambda: super(five, made).echo())


class Factory:
    def __new__(cls, kind):
        return object.__new__(kind) if isinstance(kind, type) else kind


class Product(Factory):
    def __init__(self, kind):
        print("initialized")


class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self): ...


print(type(Factory(Product)).__name__, type(Product(Factory)).__name__, Product(3))
show(lambda: Factory(Shape))
show(lambda: object.__new__(5))


def renamed():
    pass


print(renamed.__name__, getattr(renamed, "__na" + "me__"))
renamed.__name__ = "other"
print(renamed.__name__, renamed.__qualname__)


class Frozen:
    def __init__(self, second_first):
        if second_first:
            object.__setattr__(self, "second", 2)
        object.__setattr__(self, "first", 1)
        object.__setattr__(self, "not a name", 3)

    def __setattr__(self, name, value):
        raise AttributeError("frozen")


print(vars(Frozen(True)), vars(Frozen(False)), hasattr(Frozen(False), "second"), Frozen(True).__class__.__name__)
show(lambda: setattr(Frozen(True), "first", 0))
