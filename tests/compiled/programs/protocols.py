# Lookups and iterators that are compiled in line, and then meet objects that behave otherwise.
SAMPLED = 4
VARIANTS = 12


class Plain:
    def __init__(self, number):
        if number % 2:
            self.size = number

    def __iter__(self):
        yield 1


class Slotted:
    __slots__ = ("size",)


class Shared(Plain):
    size = "shared"


class Fallback(Plain):
    def __getattr__(self, name):
        return name


class Hollow(Plain):
    def __len__(self):
        return 0


class Base:
    def __new__(cls, number):
        made = super().__new__(cls)
        made.number = number
        return made


class Derived(Base):
    def __new__(cls, number):
        return super().__new__(cls, number + 1)


class Between(Base):
    def __new__(cls, number):
        return super().__new__(cls, number * 10)


class Diamond(Derived, Between):
    pass


def subject(variant):
    made = [Plain, Plain, Plain, Plain, Shared, Shared, Fallback, Hollow, Plain, Plain][variant % 10](variant)
    if variant in (2, 3, 8):
        setattr(made, "spare" if variant != 8 else "other", variant)
    return Slotted() if variant == 10 else made


def check_attributes(variant):
    item = subject(variant)
    found = [getattr(item, "size", None), hasattr(item, "size"), getattr(item, "spare", variant), bool(item), not item]
    if variant == 9:
        del item.size
    return found, hasattr(item, "size"), "true" if item else "false"


def check_getters(variant):
    part = slice(variant, None, 2) if variant < 6 else range(variant, 20)
    number = [3, 2**70, True, 7][variant % 4] if variant < 11 else 0.5
    return part.start, part.stop, number.real, number.numerator


def check_static_super(variant):
    return (Derived if variant < 5 else Diamond)(variant).number


def check_iterators(variant):
    sources = [
        [1, 2],
        (3,),
        "ab",
        range(2),
        b"xy",
        "€x",
        [],
        {1: 2},
        iter([5]),
        (x for x in "q"),
        range(2**70),
        Plain(0),
    ]
    items = iter(source := sources[variant])
    other = iter(items)
    taken = [type(items).__name__, next(items, None), next(other, None), next(items, "end")]
    if variant == 0:
        source.append(9)
    return taken, next(other, "still")


def check_next_raises(variant):
    items = iter([0] * (6 - variant // 2))
    return [next(items) for _ in range(4)]


class Vacant:
    def __len__(self):
        return 0


class Solid(Vacant):
    def __bool__(self):
        return True


def check_special_methods_that_the_prelude_looks_up(variant):
    items, total = [Vacant(), Solid(), Vacant()], 0
    for turn in range(40):
        if turn == 20 and variant == 5:
            Vacant.__len__ = lambda self: 2
        if turn == 20 and variant == 6:
            del Solid.__bool__
        total = 2 * total + (not items[turn % 3]) + len(list(map(bool, items)))
    return total
