def attempt(function, *arguments):
    try:
        print(function(*arguments))
    except NameError as error:
        print(type(error).__name__, error)


def maybe(flag):
    if flag:
        value = 1
    return value


def after_loop(items):
    for item in items:
        pass
    return item


def deleted_in_loop(value):
    for _ in range(2):
        print(value)
        del value


def after_handler():
    error = 1
    try:
        raise ValueError
    except ValueError as error:
        pass
    return error


def before_failure():
    try:
        int("x")
        value = 1
    except ValueError:
        return value


def in_final_body(fails):
    try:
        value = 1 // (not fails)
    finally:
        print(value)
    return value


def short_circuit(flag):
    flag and (value := 1)
    return value


def previous_turn():
    for turn in range(2):
        if turn:
            return earlier
        earlier = "set"


def augmented():
    counter += 1


def early_cell():
    attempt(lambda: late)
    late = 1
    attempt(lambda: late)
    del late
    return late


def lazily(flag):
    if flag:
        value = 1
    yield 0
    yield value


for flag in (1, 0):
    attempt(maybe, flag), attempt(after_loop, [5] * flag), attempt(short_circuit, flag), attempt(in_final_body, flag)
    attempt(list, lazily(flag))
attempt(deleted_in_loop, 1)
for function in (after_handler, before_failure, previous_turn, augmented, early_cell, lambda: nowhere):
    attempt(function)
exec("def wide(flag):\n" + "".join(f" v{n} = {n}\n" for n in range(150)) + " if flag: last = v149\n return last")
attempt(wide, 1), attempt(wide, 0)


def counter(count):
    def middle():
        def step():
            nonlocal count
            count += 1
            return count

        return step

    return middle(), lambda: count


step, peek = counter(10)
print(step(), step(), peek(), step.__qualname__, step.__code__.co_freevars)
x = "global"


def shadows():
    x = "function"

    def declares():
        global x, made

        def made():
            return x

        x += "!"

    class Reads:
        seen = x

    class Binds:
        seen = x
        x = "class"

        def method(self):
            return x

    class Writes:
        nonlocal x
        x = "changed"

    class Injects:
        locals()["x"] = "injected"
        seen = x

    declares()
    print(
        Reads.seen, Binds.seen, Binds.x, Binds().method(), Injects.seen, made(), made.__qualname__, Binds.__qualname__
    )


shadows()


def frame(a, *b, c=1):
    d = 2
    if not a:
        e = 3
    inner = lambda: d
    return sorted(locals()), eval("a + d"), dir() == sorted(vars())


print(frame(1))
names, local_names = {"g": 1}, {"l": 2}
exec("m = g + l\nglobal h\nh = 4\ndef f(): return g\nn = [l for _ in 'a']\ndel l", names, local_names)
print(sorted(local_names), names["h"], local_names["f"](), local_names["n"], "__builtins__" in names)
code = compile("y = x * 2\ndef f(): return y", "<code>", "exec")
for names in ({"x": 1}, {"x": "a"}):
    exec(code, names)
    print(names["f"]())
print(eval(compile("x", "<code>", "eval"), {"x": 1}, {"x": 2}), eval(code, {"x": 1}), eval(b"x"))
exec(compile("1 + 1; None; 'a'", "<code>", "single"))


class Names(dict):
    def __missing__(self, key):
        return key.upper()


print(eval("a + b", {}, Names()))
for arguments in ((1,), ("1", 1), ("1", {}, 1)):
    for run in (eval, exec):
        try:
            run(*arguments)
        except TypeError as error:
            print(error)


class Supplying(dict):
    def __missing__(self, name):
        if name != "supplied":
            raise KeyError(name)
        return "by __missing__"


class Overriding(dict):
    def __getitem__(self, name):
        return "by __getitem__" if name == "supplied" else super().__getitem__(name)


def prepared(namespace):
    supplied = other = "by the closure"

    class Meta(type):
        __prepare__ = staticmethod(lambda name, bases: namespace)

    class Made(metaclass=Meta):
        print(supplied, other)


for namespace in (Supplying(), Overriding(), {}, {"other": "by the dict"}):
    prepared(namespace)
