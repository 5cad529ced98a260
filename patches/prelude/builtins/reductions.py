"""min, max, sum, any and all, for generators, keys and items that need Python code."""

# For the containers that are written in Python, functions that list all the items, which is quicker than iterating.
item_listers = {}
SIZED_TYPES = (list, tuple, set, frozenset, dict, type({}.keys()), type({}.values()))


def extreme_candidates(name: str, first: Any, others: tuple, default: Any) -> Iterable:
    if first is MISSING:
        raise TypeError(f"{name} expected at least 1 argument, got 0")
    if default is not MISSING:
        raise TypeError(f"Cannot specify a default for {name}() with multiple positional arguments")
    return (first,) + others


def default_extreme(name: str, default: Any) -> Any:
    if default is MISSING:
        raise ValueError(f"{name}() iterable argument is empty")
    return default


@body
def min(items: Any = MISSING, /, *others: Any, key: Callable | None = None, default: Any = MISSING) -> Any:
    if key is None:
        if not others:
            if (list_items := item_listers.get(type(items))) is not None and items:
                return min(list_items(items))
            if default is not MISSING and type(items) in SIZED_TYPES:
                return min(items) if items else default
        elif len(others) == 1 and default is MISSING:
            return others[0] if others[0] < items else items
    items = iterator_of(extreme_candidates("min", items, others, default) if others or items is MISSING else items)
    for best in items:
        if key is None:
            for item in items:
                if item < best:
                    best = item
            return best
        best_score = key(best)
        for item in items:
            score = key(item)
            if score < best_score:
                best, best_score = item, score
        return best
    return default_extreme("min", default)


@body
def max(items: Any = MISSING, /, *others: Any, key: Callable | None = None, default: Any = MISSING) -> Any:
    if key is None:
        if not others:
            if (list_items := item_listers.get(type(items))) is not None and items:
                return max(list_items(items))
            if default is not MISSING and type(items) in SIZED_TYPES:
                return max(items) if items else default
        elif len(others) == 1 and default is MISSING:
            return others[0] if others[0] > items else items
    items = iterator_of(extreme_candidates("max", items, others, default) if others or items is MISSING else items)
    for best in items:
        if key is None:
            for item in items:
                if item > best:
                    best = item
            return best
        best_score = key(best)
        for item in items:
            score = key(item)
            if score > best_score:
                best, best_score = item, score
        return best
    return default_extreme("max", default)


@body
def sum(iterable: Iterable, /, start: Any = 0) -> Any:
    if type(iterable) is not generator and (list_items := item_listers.get(type(iterable))) is not None:
        return sum(list_items(iterable), start)
    items = iterator_of(iterable)
    total = start
    if type(total) is int:
        for item in items:
            total = total + item
            if type(total) is not int:
                break
        else:
            return total
    elif isinstance(total, (str, bytes, bytearray)):
        kind, joiner = ("strings", "''") if isinstance(total, str) else (type_name(total), "b''")
        raise TypeError(f"sum() can't sum {kind} [use {joiner}.join(seq) instead]")
    if type(total) is float:
        error, other = 0.0, items
        for item in items:
            if type(item) is float:
                rounded = total + item
                taken = rounded - total
                error += (total - (rounded - taken)) + (item - taken)
                total = rounded
            elif isinstance(item, int) and -(2**63) <= payload(item) < 2**63:
                total += payload(item)
            else:
                other = item
                break
        if error and error - error == 0:
            total += error
        if other is items:
            return total
        total = total + other
    for item in items:
        total = total + item
    return total


@body
def any(iterable: Iterable, /) -> bool:
    for item in iterable:
        if item:
            return True
    return False


@body
def all(iterable: Iterable, /) -> bool:
    for item in iterable:
        if not item:
            return False
    return True
