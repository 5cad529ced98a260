"""The programs of an image that is embedded in a user's kernel: see core_cu/ports/embedding.

Strings arrive as UTF-8.
"""

from __future__ import annotations

from _runtime import (
    EMBEDDED_CALL,
    EMBEDDED_EVALUATE,
    EMBEDDED_RUN,
    SOURCE_EXPRESSION,
    SOURCE_MODULE,
    builtins_namespace,
    compile_text,
    make_function,
    module_over,
    modules,
    payload,
)

namespace = {"__name__": "__main__", "__doc__": None}
modules["__main__"] = module_over("__main__", namespace)


def _with_text(value: object) -> tuple[object, str]:
    if isinstance(value, str):
        return payload(value), payload(value)
    return payload(value), payload(repr(value))


def _run(given: tuple[bytes], _: None) -> tuple[None, str]:
    make_function(compile_text(given[0].decode(), "<string>", SOURCE_MODULE, False), namespace)()
    return None, "None"


def _evaluate(given: tuple[bytes], _: None) -> tuple[object, str]:
    code = compile_text(given[0].decode().lstrip(" \t"), "<string>", SOURCE_EXPRESSION, False)
    return _with_text(make_function(code, namespace)())


def _look_up(dotted: str) -> object:
    name, *attributes = dotted.split(".")
    if name not in namespace and name not in builtins_namespace:
        raise NameError(f"name {name!r} is not defined")
    found = namespace[name] if name in namespace else builtins_namespace[name]
    for attribute in attributes:
        found = getattr(found, attribute)
    return found


def _call(given: tuple, _: None) -> tuple[object, str]:
    name, *arguments = [item.decode() if type(item) is bytes else item for item in given]
    target = namespace[name] if name in namespace else _look_up(name)
    # Without explicit globals, exec() and eval() would use this module's.
    if (target is exec or target is eval) and len(arguments) == 1:
        arguments.append(namespace)
    return _with_text(target(*arguments))


def explain_absence(name: str) -> str:
    return f"No module named {name!r} in this image: name it in pysnek.embedding_image(modules=[...])"


_PROGRAMS = {EMBEDDED_RUN: _run, EMBEDDED_EVALUATE: _evaluate, EMBEDDED_CALL: _call}
programs = tuple([_PROGRAMS[entry] for entry in range(len(_PROGRAMS))])
