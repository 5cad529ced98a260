"""One-dimensional views of the bytes of a bytes or bytearray object."""


class memoryview:
    __slots__ = ("_source", "_places", "_readonly")
    __module__ = "builtins"
    format, itemsize, ndim, suboffsets = "B", 1, 1, ()

    def __new__(cls, object: object) -> object:
        if isinstance(object, (bytes, bytearray)):
            return make_view(object, range(len(payload(object))), isinstance(object, bytes))
        if method := special(object, "__buffer__"):
            return method(0)[:]
        raise TypeError(f"memoryview: a bytes-like object is required, not '{type_name(object)}'")

    obj = property(lambda self: viewed_places(self) is not None and self._source)
    readonly = property(lambda self: self._readonly)
    nbytes = property(lambda self: len(self))
    shape = property(lambda self: (len(self),))
    strides = property(lambda self: (viewed_places(self).step,))
    contiguous = c_contiguous = f_contiguous = property(lambda self: len(self) == 1 or self.strides == (1,))

    def __len__(self) -> int:
        return len(viewed_places(self))

    def __getitem__(self, key: object, /) -> object:
        if type(key) is slice:
            return make_view(self._source, viewed_places(self)[key], self._readonly)
        return payload(self._source)[viewed_place(self, key)]

    def __setitem__(self, key: object, value: object, /) -> None:
        if self._readonly:
            raise TypeError("cannot modify read-only memory")
        if type(key) is slice:
            places, data = viewed_places(self)[key], buffer_bytes(value)
            if len(places) != len(data):
                raise ValueError("memoryview assignment: lvalue and rvalue have different structures")
            payload(self._source)[slice_of_places(places)] = data
        elif not special(value, "__index__"):
            raise TypeError("memoryview: invalid type for format 'B'")
        elif not 0 <= as_index(value) < 256:
            raise ValueError("memoryview: invalid value for format 'B'")
        else:
            payload(self._source)[viewed_place(self, key)] = value

    def __delitem__(self, key: object, /) -> None:
        raise TypeError("cannot modify read-only memory" if self._readonly else "cannot delete memory")

    def __iter__(self) -> object:
        return map(payload(self._source).__getitem__, viewed_places(self))

    def __eq__(self, other: object, /) -> object:
        return self.tobytes() == buffer_bytes(other) if is_bytes_like(other) else NotImplemented

    def __hash__(self) -> int:
        if not self._readonly:
            raise ValueError("cannot hash writable memoryview object")
        return hash(self.tobytes())

    def __repr__(self) -> str:
        return f"<{'released ' * (self._places is None)}memory at {id(self):#x}>"

    def __buffer__(self, flags: int, /) -> object:
        return self[:]

    def __enter__(self) -> object:
        viewed_places(self)
        return self

    def __exit__(self, *details: object) -> None:
        self._places = None

    def release(self) -> None:
        self._places = None

    def tobytes(self, order: str = "C") -> bytes:
        return bytes(payload(self._source)[slice_of_places(viewed_places(self))])

    def tolist(self) -> list:
        return list(self.tobytes())

    def hex(self, *args: object, **kwargs: object) -> str:
        return self.tobytes().hex(*args, **kwargs)

    def toreadonly(self) -> object:
        return make_view(self._source, viewed_places(self), True)

    def cast(self, format: str, shape: object = None) -> object:
        if format != "B" or shape is not None:
            raise Unsupported("memoryview.cast() to anything but a row of unsigned bytes")
        return self[:]


def make_view(source: object, places: range, readonly: bool) -> memoryview:
    view = object.__new__(memoryview)
    view._source, view._places, view._readonly = source, places, readonly
    return view


def viewed_places(view: memoryview) -> range:
    if view._places is None:
        raise ValueError("operation forbidden on released memoryview object")
    return view._places


def viewed_place(view: memoryview, key: object) -> int:
    if not special(key, "__index__"):
        raise TypeError("memoryview: invalid slice key")
    if not -len(view) <= (index := as_index(key)) < len(view):
        raise IndexError("index out of bounds on dimension 1")
    return view._places[index]


def slice_of_places(places: range) -> slice:
    return slice(places.start, places.stop if places.stop >= 0 else None, places.step) if places else slice(0, 0)
