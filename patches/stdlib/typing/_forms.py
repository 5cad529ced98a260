"""Type variables, special forms, and the aliases that subscripting them gives."""

from __future__ import annotations

from _runtime import GenericAlias, Iterator, NoneType, UnionType, frame_at, inherits_from, parameters_of, show_type

__name__ = "typing"


def caller_module(depth: int = 2) -> str:
    return frame_at(depth)[0].__globals__.get("__name__", "__main__")


class _AnyMeta(type):
    def __instancecheck__(cls, instance: object) -> bool:
        if cls is Any:
            raise TypeError("typing.Any cannot be used with isinstance()")
        return super().__instancecheck__(instance)

    def __repr__(cls) -> str:
        return "typing.Any" if cls is Any else super().__repr__()


class Any(metaclass=_AnyMeta):
    def __new__(cls, *args: object, **keywords: object) -> Any:
        if cls is Any:
            raise TypeError("Any cannot be instantiated")
        return super().__new__(cls)


class _Form:
    """Anything that stands for a type without being a class."""

    __iter__ = None

    def __init_subclass__(cls, _root: bool = False) -> None:
        pass

    def __or__(self, other: Any) -> Any:
        return Union[self, other]

    def __ror__(self, other: Any) -> Any:
        return Union[other, self]

    def __copy__(self) -> _Form:
        return self

    def __deepcopy__(self, memo: dict) -> _Form:
        return self


class ForwardRef(_Form):
    __slots__ = ("__forward_arg__", "__forward_is_class__", "__forward_module__")

    def __init__(self, arg: str, is_argument: bool = True, module: str | None = None, *, is_class: bool = False):
        if not isinstance(arg, str):
            raise TypeError(f"Forward reference must be a string -- got {arg!r}")
        self.__forward_arg__, self.__forward_is_class__, self.__forward_module__ = arg, is_class, module

    def __eq__(self, other: object) -> bool:
        return self.__forward_arg__ == other.__forward_arg__ if isinstance(other, ForwardRef) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.__forward_arg__)

    def __repr__(self) -> str:
        return f"ForwardRef({self.__forward_arg__!r})"


def as_type(given: Any) -> Any:
    return NoneType if given is None else ForwardRef(given) if type(given) is str else given


def _as_types(given: Any) -> tuple:
    if type(given) is not tuple:
        return (as_type(given),)
    return tuple([tuple(item) if type(item) is list else as_type(item) for item in given])


class _Variable(_Form):
    def __init__(self, name: str, covariant: bool, contravariant: bool, infer_variance: bool) -> None:
        if covariant and contravariant:
            raise ValueError("Bivariant types are not supported.")
        self.__name__, self.__module__, self.__infer_variance__ = name, caller_module(3), infer_variance
        self.__covariant__, self.__contravariant__ = bool(covariant), bool(contravariant)

    def __typing_subst__(self, given: Any) -> Any:
        return as_type(given)

    def __repr__(self) -> str:
        sign = "+" if self.__covariant__ else "-" if self.__contravariant__ else "~"
        return self.__name__ if self.__infer_variance__ else sign + self.__name__

    def __reduce__(self) -> str:
        return self.__name__


class TypeVar(_Variable):
    # The syntax for type parameters sets these, since it evaluates bounds only when they are asked for.
    _evaluate_bound = _evaluate_constraints = None

    def __init__(
        self,
        name: str,
        *constraints: Any,
        bound: Any = None,
        covariant: bool = False,
        contravariant: bool = False,
        infer_variance: bool = False,
    ) -> None:
        if len(constraints) == 1:
            raise TypeError("A single constraint is not allowed")
        if constraints and bound is not None:
            raise TypeError("Constraints cannot be combined with bound=...")
        super().__init__(name, covariant, contravariant, infer_variance)
        self._bound, self._constraints = None if bound is None else as_type(bound), _as_types(constraints)

    @property
    def __bound__(self) -> Any:
        if self._evaluate_bound:
            self._bound, self._evaluate_bound = self._evaluate_bound(), None
        return self._bound

    @property
    def __constraints__(self) -> tuple:
        if self._evaluate_constraints:
            self._constraints, self._evaluate_constraints = self._evaluate_constraints(), None
        return self._constraints


class TypeVarTuple(_Variable):
    def __init__(self, name: str) -> None:
        super().__init__(name, False, False, True)

    def __iter__(self) -> Iterator:
        yield Unpack[self]


class ParamSpecArgs:
    _part = "args"

    def __init__(self, origin: ParamSpec) -> None:
        self.__origin__ = origin

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.__origin__ is other.__origin__

    def __repr__(self) -> str:
        return f"{self.__origin__.__name__}.{self._part}"


class ParamSpecKwargs(ParamSpecArgs):
    _part = "kwargs"


class ParamSpec(_Variable):
    args, kwargs = property(ParamSpecArgs), property(ParamSpecKwargs)

    def __init__(
        self,
        name: str,
        *,
        bound: Any = None,
        covariant: bool = False,
        contravariant: bool = False,
        infer_variance: bool = False,
    ) -> None:
        super().__init__(name, covariant, contravariant, infer_variance)
        self.__bound__ = bound


class NewType(_Form):
    def __init__(self, name: str, tp: Any) -> None:
        self.__qualname__, self.__name__, self.__supertype__ = name, name.rpartition(".")[2], tp
        self.__module__ = caller_module()

    def __call__(self, value: Any, /) -> Any:
        return value

    def __repr__(self) -> str:
        return f"{self.__module__}.{self.__qualname__}"


class TypeAliasType(_Form):
    _evaluate_value = None

    def __init__(self, name: str, value: Any, *, type_params: tuple = ()) -> None:
        self.__name__, self._value, self.__module__ = name, value, caller_module()
        self.__type_params__ = self.__parameters__ = type_params

    @property
    def __value__(self) -> Any:
        if self._evaluate_value:
            self._value, self._evaluate_value = self._evaluate_value(), None
        return self._value

    def __getitem__(self, given: Any) -> GenericAlias:
        if not self.__type_params__:
            raise TypeError("Only generic type aliases are subscriptable")
        return GenericAlias(self, given)

    def __repr__(self) -> str:
        return self.__name__


def match_parameters(subject: Any, parameters: tuple, given: tuple) -> dict:
    """Maps each type variable to its argument. A TypeVarTuple gets a tuple of the arguments that the others leave."""
    for index, parameter in enumerate(parameters):
        if type(parameter) is TypeVarTuple and len(given) >= len(parameters) - 1:
            end = len(given) - (len(parameters) - index - 1)
            given = (*given[:index], given[index:end], *given[end:])
    if len(parameters) == 1 and type(parameters[0]) is ParamSpec and len(given) > 1:
        given = (given,)
    if not parameters:
        raise TypeError(f"{subject!r} is not a generic class")
    if len(given) != len(parameters):
        amount = "many" if len(given) > len(parameters) else "few"
        raise TypeError(f"Too {amount} arguments for {subject!r}; actual {len(given)}, expected {len(parameters)}")
    return dict(zip(parameters, given, strict=True))


def _show(item: Any) -> str:
    return show_type(list(item) if type(item) is tuple else item)


class _GenericAlias(_Form):
    def __init__(self, origin: Any, args: tuple, name: str | None = None, inst: bool = True) -> None:
        self.__origin__, self.__args__, self._name = origin, args if type(args) is tuple else (args,), name

    @property
    def __parameters__(self) -> tuple:
        return parameters_of(self.__args__)

    def copy_with(self, args: tuple) -> _GenericAlias:
        return type(self)(self.__origin__, args, self._name)

    def __getitem__(self, given: Any) -> _GenericAlias:
        chosen, args = match_parameters(self, self.__parameters__, _as_types(given)), []
        for item in self.__args__:
            inner = parameters_of((item,))
            if inner and getattr(item, "__origin__", None) is Unpack and type(inner[0]) is TypeVarTuple:
                args += chosen[inner[0]]
            elif inner and inner[0] is item:
                spreads = type(chosen[item]) is tuple and self._name == "Callable"
                args += chosen[item] if spreads else [chosen[item]]
            else:
                args.append(item[tuple([chosen[each] for each in inner])] if inner else item)
        return self.copy_with(tuple(args))

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        if self._name in ("List", "Dict", "Tuple", "Set", "FrozenSet", "Type"):
            raise TypeError(f"Type {self._name} cannot be instantiated; use {self.__origin__.__name__}() instead")
        made = self.__origin__(*args, **keywords)
        try:
            made.__orig_class__ = self
        except AttributeError:
            pass
        return made

    def __mro_entries__(self, bases: tuple) -> tuple:
        origin, later = self.__origin__, bases[[base is self for base in bases].index(True) + 1 :]
        if not isinstance(origin, type):
            raise TypeError(f"Cannot subclass {self!r}")
        generic_later = any(isinstance(base, _GenericAlias) or inherits_from(base, Generic) for base in later)
        if self._name == "Annotated":
            return (origin,)
        if origin is Generic:
            return (
                () if generic_later or any(getattr(base, "__name__", "") == "Protocol" for base in bases) else (origin,)
            )
        own = () if self._name and origin in bases else (origin,)
        return (*own, Generic) if self._name and not generic_later else own

    def __getattr__(self, name: str) -> Any:
        if name in ("__name__", "__qualname__"):
            return self._name or self.__origin__.__name__
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.__origin__, name)

    def __iter__(self) -> Iterator:
        yield Unpack[self]

    def __instancecheck__(self, instance: object) -> bool:
        return self.__subclasscheck__(type(instance))

    def __subclasscheck__(self, cls: type) -> bool:
        raise TypeError("Subscripted generics cannot be used with class and instance checks")

    def _key(self) -> Any:
        return self.__origin__, self.__args__

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, _GenericAlias) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        name = f"typing.{self._name}" if self._name else show_type(self.__origin__)
        args = [_show(item) for item in self.__args__]
        if self._name == "Callable" and not takes_any_arguments(self.__args__):
            args = [f"[{', '.join(args[:-1])}]", args[-1]]
        return f"{name}[{', '.join(args) or '()'}]"


def takes_any_arguments(args: tuple) -> bool:
    """Whether a Callable's parameters are given as `...`, a ParamSpec or a Concatenate, and not as a list."""
    first = args[0]
    return len(args) == 2 and (first is ... or type(first) is ParamSpec or getattr(first, "_name", 0) == "Concatenate")


class _SpecialGenericAlias(_GenericAlias):
    """An alias such as List or Mapping, before it is subscripted.

    `count` is its number of parameters, or -1 for any.
    """

    __parameters__ = ()

    def __init__(self, origin: type, count: int, name: str | None = None, inst: bool = True) -> None:
        self.__origin__, self._nparams, self._name = origin, count, name or origin.__name__

    def __getitem__(self, given: Any) -> _GenericAlias:
        args = _as_types(given)
        if self._nparams >= 0 and len(args) != self._nparams:
            match_parameters(self, tuple(range(self._nparams)), args)
        if self._name == "Callable" and type(args[0]) is tuple:
            args = (*_as_types(args[0]), args[1])
        return _GenericAlias(self.__origin__, args, self._name)

    def __subclasscheck__(self, cls: type) -> bool:
        return issubclass(cls.__origin__ if type(cls) is _SpecialGenericAlias else cls, self.__origin__)

    def _key(self) -> Any:
        return self._name

    def __repr__(self) -> str:
        return f"typing.{self._name}"


class _UnionGenericAlias(_GenericAlias):
    def copy_with(self, args: tuple) -> Any:
        return Union[args]

    def __subclasscheck__(self, cls: type) -> bool:
        return issubclass(cls, self.__args__)

    def _key(self) -> Any:
        return frozenset(self.__args__)

    def __eq__(self, other: object) -> bool:
        is_union = isinstance(other, (_UnionGenericAlias, UnionType))
        return self._key() == frozenset(other.__args__) if is_union else NotImplemented

    __hash__ = _GenericAlias.__hash__

    def __repr__(self) -> str:
        others = [item for item in self.__args__ if item is not NoneType]
        return f"typing.Optional[{_show(others[0])}]" if len(others) == 1 else super().__repr__()


class _LiteralGenericAlias(_GenericAlias):
    def _key(self) -> Any:
        return Literal, frozenset([(item, type(item)) for item in self.__args__])


class _AnnotatedAlias(_GenericAlias):
    def __init__(self, origin: Any, metadata: tuple) -> None:
        if type(origin) is _AnnotatedAlias:
            origin, metadata = origin.__origin__, origin.__metadata__ + metadata
        self.__origin__, self.__args__, self._name, self.__metadata__ = origin, (origin,), "Annotated", metadata

    def copy_with(self, args: tuple) -> _AnnotatedAlias:
        return _AnnotatedAlias(args[0], self.__metadata__)

    def _key(self) -> Any:
        return Annotated, self.__origin__, self.__metadata__

    def __repr__(self) -> str:
        return f"typing.Annotated[{_show(self.__origin__)}, {', '.join(map(repr, self.__metadata__))}]"


class _SpecialForm(_Form):
    def __init__(self, name: Any, subscript: Any = None) -> None:
        if callable(name):
            name, subscript = name.__name__, name
        self._name = self.__name__ = self.__qualname__ = name
        self._subscript = subscript

    def __getitem__(self, given: Any) -> Any:
        if self._subscript is None:
            raise TypeError(f"{self!r} is not subscriptable")
        return self._subscript(self, given)

    def __call__(self, /, *args: Any, **keywords: Any) -> None:
        raise TypeError(f"Cannot instantiate {self!r}")

    def __mro_entries__(self, bases: tuple) -> tuple:
        raise TypeError(f"Cannot subclass {self!r}")

    def __instancecheck__(self, instance: object) -> bool:
        raise TypeError(f"{self!r} cannot be used with isinstance()")

    def __repr__(self) -> str:
        return f"typing.{self._name}"

    def __reduce__(self) -> str:
        return self._name


def _of_one(form: _SpecialForm, given: Any) -> _GenericAlias:
    if type(given) is tuple:
        raise TypeError(f"{form!r} accepts only single type. Got {given!r}.")
    return _GenericAlias(form, (as_type(given),), form._name)


def _union(form: _SpecialForm, given: Any) -> Any:
    members = []
    for item in _as_types(given):
        for member in item.__args__ if isinstance(item, (_UnionGenericAlias, UnionType)) else (item,):
            if member not in members:
                members.append(member)
    if not members:
        raise TypeError("Cannot take a Union of no types.")
    return members[0] if len(members) == 1 else _UnionGenericAlias(Union, tuple(members), "Union")


def _optional(form: _SpecialForm, given: Any) -> Any:
    if type(given) is tuple:
        raise TypeError(f"typing.Optional requires a single type. Got {given!r}.")
    return Union[given, None]


def _literal(form: _SpecialForm, given: Any) -> _GenericAlias:
    values = []
    for item in given if type(given) is tuple else (given,):
        for value in item.__args__ if type(item) is _LiteralGenericAlias else (item,):
            if (value, type(value)) not in values:
                values.append((value, type(value)))
    return _LiteralGenericAlias(form, tuple([value for value, _ in values]), "Literal")


def _annotated(form: _SpecialForm, given: Any) -> _GenericAlias:
    if type(given) is not tuple or len(given) < 2:
        raise TypeError("Annotated[...] should be used with at least two arguments (a type and an annotation).")
    return _AnnotatedAlias(as_type(given[0]), given[1:])


Union, Optional = _SpecialForm("Union", _union), _SpecialForm("Optional", _optional)
Literal, Annotated = _SpecialForm("Literal", _literal), _SpecialForm("Annotated", _annotated)
Concatenate = _SpecialForm("Concatenate", lambda form, given: _GenericAlias(form, _as_types(given), "Concatenate"))
ClassVar, Final, TypeGuard, Required, NotRequired, Unpack = [
    _SpecialForm(name, _of_one) for name in "ClassVar Final TypeGuard Required NotRequired Unpack".split()
]
NoReturn, Never, Self, LiteralString, TypeAlias = map(
    _SpecialForm, "NoReturn Never Self LiteralString TypeAlias".split()
)


class Generic:
    __slots__ = ()
    _is_protocol = False

    def __class_getitem__(cls, given: Any) -> _GenericAlias:
        args = _as_types(given)
        if cls.__module__ not in ("typing", "typing_extensions") or cls.__name__ not in ("Generic", "Protocol"):
            match_parameters(cls, cls.__parameters__, args)
        elif len(parameters_of(args)) != len(args):
            problem = (
                "unique"
                if all(isinstance(item, _Variable) for item in args)
                else "type variables or parameter specification variables."
            )
            raise TypeError(f"Parameters to {cls.__name__}[...] must all be {problem}")
        return _GenericAlias(cls, args)

    def __init_subclass__(cls, *args: Any, **keywords: Any) -> None:
        super().__init_subclass__(*args, **keywords)
        bases = cls.__dict__.get("__orig_bases__", ())
        declared = [base for base in bases if type(base) is _GenericAlias and base.__name__ in ("Generic", "Protocol")]
        cls.__parameters__ = parameters_of(declared or bases)
