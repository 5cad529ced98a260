"""Functions that compiled code calls for syntax with no instruction: stars, `with`, annotations and type parameters."""


def describe_callee(callee: Any) -> str:
    name = getattr(callee, "__qualname__", None)
    if name is None:
        return str(callee)
    module = getattr(callee, "__module__", None)
    return f"{name}()" if module is None or module == "builtins" else f"{module}.{name}()"


def extend_starred(items: list, iterable: Any) -> None:
    if type(iterable) is not list and type(iterable) is not tuple and not is_iterable(iterable):
        raise TypeError(f"Value after * must be an iterable, not {type_name(iterable)}")
    items += iterable if type(iterable) is list or type(iterable) is tuple else list(iterable)


# The native of list.extend does the work for a builtin container.
extend_starred = attach_body(derive_builtin(list.extend, "extend_starred", list, False), extend_starred)


def update_starred(items: set, iterable: Any) -> None:
    items.update(iterable)


def merge_mapping(target: dict, mapping: Any) -> None:
    if type(mapping) is not dict and not hasattr(mapping, "keys"):
        raise TypeError(f"'{type_name(mapping)}' object is not a mapping")
    target.update(mapping)


def spread_arguments(callee: Any, iterable: Any) -> tuple | list:
    if type(iterable) is tuple or type(iterable) is list:
        return iterable
    if not is_iterable(iterable):
        raise TypeError(f"{describe_callee(callee)} argument after * must be an iterable, not {type_name(iterable)}")
    return list(iterable)


def add_keyword(callee: Any, keywords: dict, name: str, value: Any) -> None:
    if name in keywords:
        raise TypeError(f"{describe_callee(callee)} got multiple values for keyword argument '{name}'")
    keywords[name] = value


def merge_keywords(callee: Any, keywords: dict, mapping: Any) -> None:
    if type(mapping) is not dict:
        if not hasattr(mapping, "keys"):
            raise TypeError(f"{describe_callee(callee)} argument after ** must be a mapping, not {type_name(mapping)}")
        mapping = dict(mapping)
    if keywords:
        for name in mapping:
            add_keyword(callee, keywords, name, mapping[name])
    elif mapping:
        keywords.update(mapping)


def spread_keywords(callee: Any, mapping: Any) -> dict:
    """For a call whose only keywords are those of one `**`. The call copies them, so a dict serves as it is."""
    if type(mapping) is dict:
        return mapping
    merge_keywords(callee, keywords := {}, mapping)
    return keywords


@body
def unpack_starred(iterable: Any, before: int, after: int) -> list:
    """Returns the values for the targets of a starred assignment. The starred target's value is a list."""
    if type(iterable) is not list and type(iterable) is not tuple and not is_iterable(iterable):
        raise TypeError(f"cannot unpack non-iterable {type_name(iterable)} object")
    items = list(iterable)
    end = len(items) - after
    if end < before:
        raise ValueError(f"not enough values to unpack (expected at least {before + after}, got {len(items)})")
    parts = items[:before]
    parts.append(items[before:end])
    return parts + items[end:] if after else parts


def enter_context(manager: Any) -> tuple[Callable, Any]:
    enter = special(manager, "__enter__")
    leave = special(manager, "__exit__")
    if enter is None or leave is None:
        detail = "" if enter is None else " (missed __exit__ method)"
        raise TypeError(f"'{type_name(manager)}' object does not support the context manager protocol{detail}")
    return leave, enter()


def exit_with_exception(leave: Callable, error: BaseException) -> Any:
    return leave(type(error), error, error.__traceback__)


def chain_to_handled(error: BaseException) -> BaseException:
    """Sets the __context__ of an exception that is thrown into a generator suspended inside an `except` clause."""
    if error.__context__ is None:
        try:
            raise error
        except BaseException:
            pass
    return error


@body
def add_to_sum(total: Any, item: Any, /) -> Any:
    return sum_total(total) + item


def call_with(callee: Callable, items: Iterable) -> Any:
    return callee(items)


def raise_leaked_stop(stop: StopIteration) -> None:
    error = RuntimeError("generator raised StopIteration")
    error.__context__ = stop
    raise error from stop


def set_up_annotations(namespace: Any) -> None:
    try:
        namespace["__annotations__"]
    except KeyError:
        namespace["__annotations__"] = {}


def typing_module() -> Any:
    return import_module("typing", None, None, 0)


def make_type_variable(name: str, evaluate: Callable | None = None, constrained: bool = False) -> Any:
    """Makes the TypeVar for a type parameter. `evaluate` computes its bound or its constraints.

    If TypeVar has the attribute _evaluate_bound or _evaluate_constraints, `evaluate` is stored there, to be called only
    when needed.
    """
    cls = typing_module().TypeVar
    hook = "_evaluate_constraints" if constrained else "_evaluate_bound"
    if evaluate and not hasattr(cls, hook):
        return (
            cls(name, *evaluate(), infer_variance=True)
            if constrained
            else cls(name, bound=evaluate(), infer_variance=True)
        )
    variable = cls(name, infer_variance=True)
    if evaluate:
        setattr(variable, hook, evaluate)
    return variable


def make_type_variable_tuple(name: str) -> Any:
    return typing_module().TypeVarTuple(name)


def make_parameter_specification(name: str) -> Any:
    return typing_module().ParamSpec(name, infer_variance=True)


def make_type_alias(name: str, parameters: tuple, evaluate: Callable) -> Any:
    cls = typing_module().TypeAliasType
    if not hasattr(cls, "_evaluate_value"):
        return cls(name, evaluate(), type_params=parameters)
    alias = cls(name, None, type_params=parameters)
    alias._evaluate_value = evaluate
    return alias


def with_type_parameters(defined: Callable, parameters: tuple) -> Callable:
    defined.__type_params__ = parameters
    return defined


def generic_base(parameters: tuple) -> Any:
    typing = typing_module()
    unpacked = [typing.Unpack[each] if isinstance(each, typing.TypeVarTuple) else each for each in parameters]
    return typing.Generic[tuple(unpacked)]
