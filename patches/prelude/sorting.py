"""sorted(), and the sort of objects/sort.cpp again, for keys that Python code compares."""


@body
def sorted(iterable: Iterable, /, *, key: Callable | None = None, reverse: bool = False) -> list:
    items = list(iterable)
    sort_by_keys(items, None if key is None else [key(item) for item in items], reverse)
    return items


@body
def sort_by_keys(items: list, keys: list | None, reverse: bool, /) -> None:
    keys = items if keys is None else keys
    direction = -1 if reverse else 1
    order = sorted_places(list(range(len(items)))[::direction], keys)
    items[:] = [items[place] for place in order[::direction]]


def sorted_places(places: list[int], keys: list) -> list[int]:
    if len(places) < 64:
        return insertion_sorted(places, keys)
    half = len(places) // 2
    first, second = sorted_places(places[:half], keys), sorted_places(places[half:], keys)
    merged, taken = [], 0
    for place in second:
        key = keys[place]
        while taken < half and not key < keys[first[taken]]:
            merged.append(first[taken])
            taken += 1
        merged.append(place)
    return merged + first[taken:]


def insertion_sorted(places: list[int], keys: list) -> list[int]:
    if len(places) < 2:
        return places
    ascending = not keys[places[1]] < keys[places[0]]
    run = 2
    while run < len(places) and (not keys[places[run]] < keys[places[run - 1]]) is ascending:
        run += 1
    result = places[:run] if ascending else places[run - 1 :: -1]
    for place in places[run:]:
        key, low, high = keys[place], 0, len(result)
        while low < high:
            middle = (low + high) >> 1
            if key < keys[result[middle]]:
                high = middle
            else:
                low = middle + 1
        result.insert(low, place)
    return result
