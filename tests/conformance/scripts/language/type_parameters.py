# The scopes of type parameters and aliases. The standard library's side of them is tested with `typing`.
T = "global"


def first[T, *Rest, **Parameters](items: list[T], default=1) -> T:
    return T.__name__, [each.__name__ for each in (Rest, Parameters)]


print(first([]), T, first.__annotations__["return"] is first.__type_params__[0], first.__qualname__)


class Outer:
    Local = int

    def method[U: Local, V: (str, bytes)](self, value: Local) -> U:
        return U, V

    type Alias[W] = (Local, W)


bounded, constrained = Outer().method(1)
print(bounded.__bound__, constrained.__constraints__, Outer.method.__annotations__["value"])
print(Outer.Alias.__name__, Outer.Alias.__value__[0], Outer.Alias.__value__[1] is Outer.Alias.__type_params__[0])


class Box[T](dict):
    seen = T

    def get(self):
        return T


print(Box.seen is Box().get() is Box.__type_params__[0], [base.__name__ for base in Box.__bases__], T)


def defaults_and_shadowing():
    T = "outer"

    def first[T](item=T, *, other=lambda: T, listed=[T for _ in "a"]) -> T:
        return item, other(), listed

    class Box[T]:
        T = 5
        seen = T

        def method[U](self, given=seen, U=T):
            return given, U

    print(first(), first.__annotations__, Box.seen, Box.__type_params__, Box().method())
    print([name for name in vars(Box) if not name.isidentifier()], sorted(locals()))


defaults_and_shadowing()
