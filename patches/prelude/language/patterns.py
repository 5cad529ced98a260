"""The sequence, mapping and class patterns of `match`.

Each function returns the values for the subpatterns to match, or None if the subject does not fit.
"""

BUILTIN_SEQUENCES = (list, tuple, range, memoryview, deque)
NOT_SEQUENCES = (str, int, float, dict, bytes, bytearray)
MATCHES_ITSELF = (bool, bytearray, bytes, dict, float, frozenset, int, list, set, str, tuple)


def is_of_abstract_class(subject: Any, name: str) -> bool:
    """isinstance() for a class of collections.abc. It is false until that module has been imported."""
    abstract = modules.get("_collections_abc") or modules.get("collections.abc")
    return abstract is not None and isinstance(subject, getattr(abstract, name))


def is_sequence_subject(subject: Any) -> bool:
    if subject is None or isinstance(subject, NOT_SEQUENCES):
        return False
    if isinstance(subject, BUILTIN_SEQUENCES):
        return True
    for cls in type(subject).__mro__:
        if class_name(cls) == "array" and cls.__module__ == "array":
            return True
    return is_of_abstract_class(subject, "Sequence")


def match_sequence(subject: Any, count: int, star: int | None, skips: bool = False) -> Any:
    """Matches a sequence pattern of `count` parts. `skips` says that the starred part is `*_`, which reads no items."""
    if (cls := type(subject)) is not tuple and cls is not list:
        if cls is str or cls is int or cls is dict or not is_sequence_subject(subject):
            return None
    if star is None:
        return subject if len(subject) == count else None
    if (length := len(subject)) < count - 1:
        return None
    if skips and (length > 32 or (cls is not list and cls is not tuple)):
        return [None if at == star else subject[at if at < star else at + length - count] for at in range(count)]
    return unpack_starred(subject, star, count - 1 - star)


@body
def match_mapping(subject: Any, keys: tuple, wants_rest: bool, /) -> list | None:
    if not (isinstance(subject, dict) or is_of_abstract_class(subject, "Mapping")) or len(subject) < len(keys):
        return None
    parts = []
    for key in keys:
        if keys.index(key) < len(parts):
            raise ValueError(f"mapping pattern checks duplicate key ({key!r})")
        value = subject.get(key, MISSING)
        if value is MISSING:
            return None
        parts.append(value)
    if wants_rest:
        rest = dict(subject)
        for key in keys:
            del rest[key]
        parts.append(rest)
    return parts


def check_match_arguments(cls: type, names: Any, count: int) -> None:
    if type(names) is not tuple:
        raise TypeError(f"{cls.__name__}.__match_args__ must be a tuple (got {type_name(names)})")
    if len(names) < count:
        plural = "" if len(names) == 1 else "s"
        raise TypeError(f"{cls.__name__}() accepts {len(names)} positional sub-pattern{plural} ({count} given)")


def match_class(subject: Any, cls: type, count: int, keywords: tuple) -> Any:
    if type(subject) is not cls:
        if not isinstance(cls, type):
            raise TypeError("called match pattern must be a class")
        if not isinstance(subject, cls):
            return None
    if (cls is int or cls is str or cls is float or cls is list) and count == 1 and not keywords:
        return (subject,)
    parts = []
    names = keywords
    if count:
        names = getattr(cls, "__match_args__", MISSING)
        if names is MISSING:
            check_match_arguments(cls, (None,) if issubclass(cls, MATCHES_ITSELF) else (), count)
            parts.append(subject)
            names = keywords
        else:
            if type(names) is not tuple or len(names) != count:
                check_match_arguments(cls, names, count)
                names = names[:count]
            for name in keywords:
                if name in names:
                    raise TypeError(f"{cls.__name__}() got multiple sub-patterns for attribute {name!r}")
                names += (name,)
    for name in names:
        if type(name) is not str:
            raise TypeError(f"__match_args__ elements must be strings (got {type_name(name)})")
        value = getattr(subject, name, MISSING)
        if value is MISSING:
            return None
        parts.append(value)
    return parts
