"""Slices, and ranges of any size."""


def range_length(numbers: range) -> int:
    return max(0, -((numbers.start - numbers.stop) // numbers.step))


def range_identity(numbers: range) -> tuple:
    length = range_length(numbers)
    return length, numbers.start if length else None, numbers.step if length > 1 else None


def counted(number: int, step: int, length: int) -> Iterator[int]:
    while length:
        yield number
        number += step
        length -= 1


@constructor(range)
def _(*bounds: int, **keywords: Any) -> range:
    if keywords:
        raise TypeError("range() takes no keyword arguments")
    raise TypeError(f"range expected at {'most 3 arguments' if bounds else 'least 1 argument'}, got {len(bounds)}")


@extend(range, "len iter getitem contains repr hash eq ne")
class _:
    def __len__(self) -> int:
        length = range_length(self)
        if length >> 63:
            raise OverflowError("Python int too large to convert to C ssize_t")
        return length

    def __bool__(self) -> bool:
        return range_length(self) > 0

    def __iter__(self) -> Iterator[int]:
        return relabel(counted(self.start, self.step, range_length(self)), range_iterator)

    def __reversed__(self) -> Iterator[int]:
        return iter(self[::-1])

    def __getitem__(self, key: Any, /) -> int | range:
        first, stride = self.start, self.step
        length = max(0, -((first - self.stop) // stride))
        if type(key) is slice:
            start, stop, step = key.indices(length)
            return range(first + start * stride, first + stop * stride, step * stride)
        if special(key, "__index__") is None:
            raise TypeError(f"range indices must be integers or slices, not {type_name(key)}")
        index = as_index(key)
        if not -length <= index < length:
            raise IndexError("range object index out of range")
        return first + index % length * stride

    def __contains__(self, item: Any, /) -> bool:
        if type(item) is not int and type(item) is not bool:
            return has_equal_item(self, item)
        index, remainder = divmod(item - self.start, self.step)
        return not remainder and 0 <= index < range_length(self)

    def __eq__(self, other: Any, /) -> bool:
        return range_identity(self) == range_identity(other) if type(other) is range else NotImplemented

    def __ne__(self, other: Any, /) -> bool:
        return not self == other if type(other) is range else NotImplemented

    def __hash__(self) -> int:
        return hash(range_identity(self))

    def __reduce__(self) -> tuple:
        return range, (self.start, self.stop, self.step)

    def count(self, item: Any, /) -> int:
        return int(item in self) if type(item) is int else len([None for number in self if number == item])

    def index(self, item: Any, /) -> int:
        if type(item) is int or type(item) is bool:
            if item not in self:
                raise ValueError(f"{item} is not in range")
            return (item - self.start) // self.step
        for index, number in enumerate(self):
            if number == item:
                return index
        raise ValueError("sequence.index(x): x not in sequence")


def slice_bounds(picker: slice) -> tuple:
    return picker.start, picker.stop, picker.step


def slice_comparison(name: str) -> Callable:
    def compare(self: slice, other: Any, /) -> bool:
        return getattr(slice_bounds(self), name)(slice_bounds(other)) if type(other) is slice else NotImplemented

    return compare


@extend(slice, "repr hash compare")
class _:
    __lt__, __le__, __eq__ = slice_comparison("__lt__"), slice_comparison("__le__"), slice_comparison("__eq__")
    __gt__, __ge__, __ne__ = slice_comparison("__gt__"), slice_comparison("__ge__"), slice_comparison("__ne__")

    def __repr__(self) -> str:
        return f"slice{slice_bounds(self)}"

    def __hash__(self) -> int:
        return hash_of_hashes([hash(bound) for bound in slice_bounds(self)], False)

    def __reduce__(self) -> tuple:
        return slice, slice_bounds(self)

    def indices(self, length: int, /) -> tuple[int, int, int]:
        if type(length) is not int:
            length = as_index(length)
        if length < 0:
            raise ValueError("length should not be negative")
        start, stop, step = self.start, self.stop, self.step
        if not (step is None and (start is None or type(start) is int) and (stop is None or type(stop) is int)):
            start, stop, step = slice_bounds(plain_key(self))
        if step == 0:
            raise ValueError("slice step cannot be zero")
        low, high = (0, length) if step is None or step > 0 else (-1, length - 1)
        if start is None:
            start = high if low else low
        else:
            start = max(start + length, low) if start < 0 else min(start, high)
        if stop is None:
            stop = low or high
        else:
            stop = max(stop + length, low) if stop < 0 else min(stop, high)
        return start, stop, step or 1
