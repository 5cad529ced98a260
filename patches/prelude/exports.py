"""Fills `builtins` from the prelude's namespace. It runs last."""

PUBLIC_NAMES = """
    abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex delattr
    dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash help hex id
    input int isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow print
    property quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip
    copyright credits license Ellipsis NotImplemented __import__
"""


def exit(code: object = None) -> None:
    raise SystemExit(code)


quit = exit


def lacking(name: str) -> Callable:
    def refuse(*args: object, **keywords: object) -> None:
        raise Unsupported(f"{name}()")

    return refuse


def export_builtins() -> None:
    for name in PUBLIC_NAMES.split():
        value = runtime_namespace.get(name) or lacking(name) if name != "NotImplemented" else NotImplemented
        # Unlike a function, a builtin does not become a method when a class holds it.
        builtins_namespace[name] = derive_builtin(value, name, "builtins", False) if type(value) is function else value
    for name, value in runtime_namespace.items():
        if inherits_from(value, BaseException) and not inherits_from(value, Fatal) and name[0].isupper():
            builtins_namespace[name] = value
    builtins_namespace.update({"__debug__": True, "__doc__": None})
    builtins_namespace["__builtins__"] = modules["builtins"]


export_builtins()
original_import = builtins_namespace["__import__"]
