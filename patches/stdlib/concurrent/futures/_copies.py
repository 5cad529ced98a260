"""Makes a call in this interpreter as if it ran in another, so that the caller does not see what it changes."""

from __future__ import annotations

from copy import deepcopy

from _runtime import Any, Callable, class_attributes, code, function, module


def _names_in(body: code) -> set[str]:
    """The names that code uses are among its constants."""
    names = {constant for constant in body.co_consts if type(constant) is str}
    return names.union(*[_names_in(inner) for inner in body.co_consts if type(inner) is code])


def _reached_globals(roots: list, namespace: dict) -> set[str]:
    """The names of the variables that these callables, and the functions and classes that they name, may use."""
    names, seen = set(), set()
    for root in roots:
        if id(root) in seen or isinstance(root, module):
            continue
        seen.add(id(root))
        if type(root) is function:
            found = _names_in(root.__code__) - names if root.__globals__ is namespace else set()
            names |= found
            roots += [namespace[name] for name in found if name in namespace]
        elif isinstance(root, type):
            if root.__module__ == namespace.get("__name__"):
                roots += [*root.__bases__, *class_attributes(root).values()]
        else:
            roots += [type(root), *[getattr(root, name, None) for name in ("__func__", "func", "fget")]]
    return names


def copy_of(value: Any, memo: dict) -> Any:
    """A subtask can be sent what cannot be copied here, such as a generator, so that is shared."""
    try:
        return value if isinstance(value, module) else deepcopy(value, memo)
    except TypeError:
        return value


def call_with_copies(call: Callable, callables: list, namespace: dict) -> Any:
    """Makes a call while the globals that the callables reach are replaced by copies. It is given the copies' memo."""
    names, memo = _reached_globals(callables, namespace), {}
    originals = {name: namespace[name] for name in names if name in namespace}
    namespace.update({name: copy_of(value, memo) for name, value in originals.items()})
    try:
        return call(memo)
    finally:
        for name in names - originals.keys():
            namespace.pop(name, None)
        namespace.update(originals)
