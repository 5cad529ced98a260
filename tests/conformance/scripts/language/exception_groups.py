import sys


def tree():
    return ExceptionGroup("top", [ValueError(1), ExceptionGroup("inner", [TypeError(2), ValueError(3)]), KeyError(4)])


group = tree()
print(group, group.message, group.exceptions, group.args, isinstance(group, Exception), sep="\n")
print(group.split(ValueError), group.subgroup(lambda error: error.args == (2,)), group.subgroup(OSError), sep="\n")
print(type(BaseExceptionGroup("a", [ValueError()])), type(BaseExceptionGroup("a", [KeyboardInterrupt()])))
for arguments in ((), (1, []), ("a", 1), ("a", []), ("a", [1]), ("a", [KeyboardInterrupt()])):
    try:
        ExceptionGroup(*arguments)
    except (TypeError, ValueError) as error:
        print(repr(error))


class Coded(ExceptionGroup):
    def derive(self, members):
        return Coded(self.message + "!", members)


print(Coded("coded", [ValueError(), TypeError()]).split(TypeError))


def handle(error, action):
    try:
        if error:
            raise error
    except* ValueError as caught:
        print("values", repr(caught), sys.exception() is caught)
        if action == "reraise":
            raise
        if action == "new":
            raise OSError("new")
    except* (TypeError, IndexError) as caught:
        print("types", repr(caught))
    else:
        print("else")
    finally:
        print("final")


for action in ("swallow", "reraise", "new"):
    for error in (None, tree(), ValueError(5), KeyError(6), ExceptionGroup("all", [ValueError(7), TypeError(8)])):
        try:
            handle(error, action)
            print("handled")
        except Exception as left:
            print("left", repr(left), repr(left.__context__))
print(sys.exception())
for cls in (ExceptionGroup, 1):
    try:
        try:
            raise ValueError
        except* cls:
            pass
    except TypeError as error:
        print(str(error).split()[0])


def raise_again(is_bare):
    try:
        raise ExceptionGroup("both", [ValueError(1), TypeError(2)])
    except* ValueError as match:
        if is_bare:
            raise
        raise match


for is_bare in (True, False):
    try:
        raise_again(is_bare)
    except ExceptionGroup as group:
        print(repr(group))
