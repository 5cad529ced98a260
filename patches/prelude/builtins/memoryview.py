"""memoryview, for bytes and bytearray objects.

A view's `_places` are the offsets of its items' first bytes. It stores a shape only if it has several dimensions. A
view of a bytearray has an `_export`: see buffer_exports.py.
"""


class memoryview:
    __slots__ = VIEW_SLOTS
    __module__ = "builtins"

    def __new__(cls, object: object) -> object:
        view = borrowed_view(object)
        if view._export is None and type(payload(view._source)) is bytearray:
            export_buffer(view, object)
        return view

    obj = property(lambda self: viewed_places(self) is not None and self._source)
    readonly = property(lambda self: viewed_places(self) is not None and self._readonly)
    format = property(lambda self: viewed_places(self) is not None and self._format)
    suboffsets = property(lambda self: viewed_places(self) is not None and ())
    itemsize = property(lambda self: item_size(self.format))
    nbytes = property(lambda self: len(viewed_places(self)) * self.itemsize)
    shape = property(lambda self: (len(self), *self._shape[1:]))
    ndim = property(lambda self: len(self.shape))
    strides = property(lambda self: view_strides(self.shape, self._places.step))
    contiguous = c_contiguous = property(lambda self: len(self) == 1 or self._places.step == self.itemsize)
    f_contiguous = property(lambda self: self.contiguous and len([size for size in self._shape if size > 1]) < 2)

    @native_method("_views")
    def __len__(self) -> int:
        count = len(viewed_places(self))
        return self._shape[0] if self._shape else count

    @native_method("_views")
    def __getitem__(self, key: object, /) -> object:
        if self._shape or type(key) is tuple:
            return flat_view(self)[flat_index(self, key)]
        if type(key) is slice:
            return derived_view(self, viewed_places(self)[key], self._readonly, self._format)
        place = viewed_place(self, key)
        return unpack_items(self._format, payload(self._source)[place : place + self.itemsize])[0]

    @native_method("_views")
    def __setitem__(self, key: object, value: object, /) -> None:
        if self.readonly:
            raise TypeError("cannot modify read-only memory")
        if self._shape or type(key) is tuple:
            self, key = flat_view(self), flat_index(self, key)
        if type(key) is slice:
            places, data = viewed_places(self)[key], borrowed_view(value)
            if len(places) != len(data) or data._format != self._format:
                raise ValueError("memoryview assignment: lvalue and rvalue have different structures")
            data = data.tobytes()
        else:
            places, data = range(place := viewed_place(self, key), place + 1), packed_for_view(self._format, value)
        for byte in range(size := self.itemsize):
            payload(self._source)[slice_of_places(places, byte)] = data[byte::size]

    def __delitem__(self, key: object, /) -> None:
        raise TypeError("cannot modify read-only memory" if self._readonly else "cannot delete memory")

    def __iter__(self) -> object:
        return map(self.__getitem__, range(len(self)))

    def __eq__(self, other: object, /) -> object:
        if self._places is None or type(other) is memoryview and other._places is None:
            return self is other
        if not is_bytes_like(other):
            return NotImplemented
        return len(self) == len(other := borrowed_view(other)) and self.tolist() == other.tolist()

    def __hash__(self) -> int:
        if not self._readonly:
            raise ValueError("cannot hash writable memoryview object")
        return hash(self.tobytes())

    def __repr__(self) -> str:
        return f"<{'released ' * (self._places is None)}memory at {id(self):#x}>"

    def __buffer__(self, flags: int, /) -> object:
        return derived_view(self, viewed_places(self), self._readonly, self._format, self._shape)

    def __enter__(self) -> object:
        viewed_places(self)
        return self

    def __exit__(self, *details: object) -> None:
        self.release()

    def release(self) -> None:
        if self._export is not None:
            self._export.unreleased -= 1
        self._places = self._export = None

    @native_method("_views")
    def tobytes(self, order: str = "C") -> bytes:
        if order == "F" and self._shape:
            raise Unsupported("memoryview.tobytes() in Fortran order")
        if len(places := viewed_places(self)) < 2:
            return bytes(payload(self._source)[places.start : places.start + len(places) * self.itemsize])
        return flat_view(self).tobytes()

    def tolist(self) -> list:
        items = unpack_items(self._format, self.tobytes())
        for size in self._shape[:0:-1]:
            items = [items[start : start + size] for start in range(0, len(items), size)]
        return items

    def hex(self, *args: object, **kwargs: object) -> str:
        return self.tobytes().hex(*args, **kwargs)

    def toreadonly(self) -> object:
        return derived_view(self, viewed_places(self), True, self._format, self._shape)

    def cast(self, format: str, shape: object = None) -> object:
        start, size = viewed_places(self).start, item_size(code := format.removeprefix("@"))
        if shape is not None and not shape:
            raise Unsupported("memoryview.cast() to no dimensions")
        if shape is not None and min(shape) <= 0:
            raise ValueError("memoryview.cast(): elements of shape must be integers > 0")
        if not self.contiguous:
            raise TypeError("memoryview: casts are restricted to C-contiguous views")
        if not size or code in "xspu":
            message = "destination format must be a native single character format prefixed with an optional '@'"
            raise ValueError(f"memoryview: {message}")
        if code not in "Bbc" and self._format not in "Bbc":
            raise TypeError("memoryview: cannot cast between two non-byte formats")
        if self.nbytes % size:
            raise TypeError("memoryview: length is not a multiple of itemsize")
        if shape is not None and shape[0] * view_strides(shape, size)[0] != self.nbytes:
            raise TypeError("memoryview: product(shape) * itemsize != buffer size")
        shape = tuple(shape) if shape and len(shape) > 1 else ()
        return derived_view(self, range(start, start + self.nbytes, size), self._readonly, code, shape)

    def __reduce__(self) -> None:
        raise TypeError("cannot pickle memoryview objects")


item_listers[memoryview] = lambda view: [item for item in view] if view._shape else view.tolist()


def view_strides(shape: Sequence, step: int) -> tuple:
    strides = (step,)
    for size in shape[:0:-1]:
        strides = (strides[0] * size, *strides)
    return strides


def flat_view(view: memoryview) -> memoryview:
    return derived_view(view, viewed_places(view), view._readonly, view._format)


def flat_index(view: memoryview, key: object) -> int:
    if type(key) is slice:
        raise Unsupported("slicing a memoryview of several dimensions")
    if type(key) is not tuple or len(key) < view.ndim or slice in map(type, key):
        raise NotImplementedError("multi-dimensional sub-views are not implemented")
    if len(key) > view.ndim:
        raise TypeError(f"cannot index {view.ndim}-dimension view with {len(key)}-element tuple")
    flat = 0
    for dimension, size in enumerate(view.shape):
        if not -size <= (index := as_index(key[dimension])) < size:
            raise IndexError(f"index out of bounds on dimension {dimension + 1}")
        flat = flat * size + index % size
    return flat


def packed_for_view(format: str, value: object) -> bytes:
    if special(value, "__index__") and format != "c":
        value = as_index(value)
    elif format != "?" and not isinstance(value, bytes if format == "c" else float if format in "efd" else ()):
        raise TypeError(f"memoryview: invalid type for format '{format}'")
    if type(packed := pack_items(format, (value,))) is not bytes:
        raise ValueError(f"memoryview: invalid value for format '{format}'")
    return packed


def make_view(source: object, places: range, readonly: bool, format: str, shape: tuple = ()) -> memoryview:
    view = new_object(memoryview)
    view._shape, view._export = shape, None
    view._source, view._places, view._readonly, view._format = source, places, readonly, format
    return view


def derived_view(parent: memoryview, places: range, readonly: bool, format: str, shape: tuple = ()) -> memoryview:
    view = make_view(parent._source, places, readonly, format, shape)
    if (export := parent._export) is not None:
        view._export = export
        export.unreleased += 1
    return view


def borrowed_view(exporter: object) -> memoryview:
    """A view for a builtin's own brief use. It does not keep a bytearray from being resized."""
    if isinstance(exporter, (bytes, bytearray)):
        return make_view(exporter, range(len(payload(exporter))), isinstance(exporter, bytes), "B")
    if method := special(exporter, "__buffer__"):
        return method(0).__buffer__(0)
    raise TypeError(f"memoryview: a bytes-like object is required, not '{type_name(exporter)}'")


def viewed_places(view: memoryview) -> range:
    if view._places is None:
        raise ValueError("operation forbidden on released memoryview object")
    if (export := view._export) is not None and export.length != len(payload(view._source)):
        raise Unsupported(
            "using a memoryview of a bytearray that has been resized, for which CPython raises BufferError"
        )
    return view._places


def viewed_place(view: memoryview, key: object) -> int:
    if not special(key, "__index__"):
        raise TypeError("memoryview: invalid slice key")
    if not -len(view) <= (index := as_index(key)) < len(view):
        raise IndexError("index out of bounds on dimension 1")
    return view._places[index]


def slice_of_places(places: range, shift: int) -> slice:
    stop = places.stop + shift if places.stop + shift >= 0 else None
    return slice(places.start + shift, stop, places.step) if places else slice(0, 0)
