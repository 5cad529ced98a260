"""Functions with more variables than a frame has registers."""

import collections
import dataclasses
import inspect


def build(*lines):
    namespace = {}
    exec("\n".join(lines), namespace)
    return namespace["f"]


def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except (NameError, TypeError, ValueError) as error:
        return repr(error)[:120]


for count in (190, 193, 300, 1100):
    names = [f"v{number}" for number in range(count)]
    listed, last = ", ".join(names), names[-1]
    assigned = [f"    {name} = x + {number}" for number, name in enumerate(names)]

    print(build("def f(x):", *assigned, f"    {last} += v0", f"    return sum([{listed}]), len(locals())")(1))
    print(attempt(build("def f(x):", *assigned, f"    del {last}", f"    return {last}"), 1))
    print(attempt(build("def f(x):", "    if x:", *["    " + line for line in assigned], f"    return {last}"), 0))

    unpack = build("def f(items):", f"    {listed} = items", f"    return v0, {last}")
    print(unpack(range(count)), attempt(unpack, range(count - 1)), attempt(unpack, range(count + 1)))
    print(build("def f(items):", f"    *rest, {listed} = items", f"    return {last}, rest")(range(count + 2)))

    closure = build(
        "def f(x):",
        *assigned,
        "    def middle():",
        "        def inner():",
        f"            nonlocal {last}",
        f"            {last} += 1",
        f"            return sum([{listed}])",
        "        return inner",
        f"    return middle()(), {last}, [x * n for n in range(2)], [lambda: n for n in (7,)][0](), locals()['x']",
    )
    print(closure(2))

    generator = build(
        "def f(x):",
        *assigned,
        f"    for {last} in range(3):",
        "        try:",
        f"            v0, v1 = v1, (yield {last} + v0 + (v2 := 5))",
        "        except KeyError as v3:",
        "            yield type(v3).__name__",
    )(10)
    print(next(generator), generator.send(100), generator.throw(KeyError), next(generator))

    parameters = build(f"def f({listed}=-1, *more, flag=False, **rest): return v0, {last}, more, flag, rest")
    print(parameters(*range(count - 1)), parameters(*range(count + 1), flag=True, other=1))
    print(parameters(**dict.fromkeys(names, 4)), attempt(parameters, 1), attempt(parameters, *range(count), v0=1))
    print(len(inspect.signature(parameters).parameters), parameters.__code__.co_argcount)

names = [f"field{number}" for number in range(300)]
Row, Record = collections.namedtuple("Row", names), dataclasses.make_dataclass("Record", names)
print(Row(*range(300)).field299, Record(*range(300)).field299, Record(*range(300)) == Record(*range(300)))
