"""What special methods may return, and who sees the error if they return something else."""

import traceback


class Text(str):
    pass


class Index:
    def __index__(self):
        return 3


class Gives:
    def __init__(self, result):
        self.result = result

    def give(self):
        try:
            return self.result
        except Exception:
            return "the method caught its caller's error"


class Sized(Gives):
    __len__ = __hash__ = __repr__ = __abs__ = Gives.give


class Tested(Gives):
    __bool__ = __str__ = Gives.give


class Static(Gives):
    __bool__ = __len__ = __hash__ = __str__ = __repr__ = __abs__ = property(lambda self: self.give)


class Yields:
    def __len__(self):
        yield 1

    __bool__ = __str__ = __hash__ = __len__


def branch(subject):
    return "yes" if subject else "no"


def attempt(action, subject):
    try:
        return ascii(action(subject))
    except Exception as error:
        return f"{type(error).__name__} in {traceback.extract_tb(error.__traceback__)[-1].name}"


ACTIONS = len, hash, bool, abs, str, repr, branch, lambda each: not each, lambda each: f"{each}"
RESULTS = 0, 7, -1, -2, True, False, 2**62, 2**63 - 1, 2**63, -(2**63), -(2**63) - 1, 2**70, 0.5, None, "", "text"
for result in [*RESULTS, Text("sub"), NotImplemented]:
    for cls in Sized, Static:
        print([attempt(action, cls(result)) for action in ACTIONS])
    print([attempt(action, Tested(result)) for action in (bool, str, branch)])
print([attempt(action, Sized(Index())) for action in (len, hash, branch)], type(repr(Sized(Text("sub")))).__name__)
print([attempt(action, Yields()).split()[0] for action in (len, hash, str, branch)])

# One place sees builtin values and instances of several classes.
mixed = [Sized(2), [1], "", Sized(0), Tested(True), (), Tested(False), Static(1)] * 3
print([attempt(branch, each) for each in mixed], [attempt(len, each) for each in mixed])


class Compares(Gives):
    __eq__ = __lt__ = __add__ = __contains__ = Gives.give


class Starts:
    def __init__(self, result):
        try:
            return result
        except TypeError:
            print("__init__ caught its caller's error")


for result in NotImplemented, Tested(1), Tested(True), 0, 2:
    tests = lambda each: 1 if each < 1 else 0, lambda each: each + 1 == 2, lambda each: 1 in each
    print([attempt(test, Compares(result)) for test in tests[: 2 if result is NotImplemented else 3]])
print(attempt(Starts, 1))
