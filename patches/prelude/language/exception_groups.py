"""Exception groups, and the functions that carry out `except*` clauses."""


def is_exception_classes(classes: Any) -> bool:
    for cls in classes if type(classes) is tuple else (classes,):
        if not (isinstance(cls, type) and issubclass(cls, BaseException)):
            return False
    return True


def exception_test(condition: Any) -> Callable:
    if is_exception_classes(condition):
        return lambda error: isinstance(error, condition)
    if isinstance(condition, type) or not callable(condition):
        raise TypeError("expected a function, exception type or tuple of exception types")
    return condition


def derive_group(group: Any, members: list) -> Any:
    if not members:
        return None
    derived = group.derive(members)
    if not isinstance(derived, BaseExceptionGroup):
        raise TypeError("derive must return an instance of BaseExceptionGroup")
    derived.__traceback__ = group.__traceback__
    derived.__context__ = group.__context__
    derived.__cause__ = group.__cause__
    if hasattr(getattr(group, "__notes__", None), "__getitem__"):
        derived.__notes__ = list(group.__notes__)
    return derived


def split_exception(error: BaseException, test: Callable, wants_rest: bool) -> tuple:
    if test(error):
        return error, None
    if not isinstance(error, BaseExceptionGroup):
        return None, error if wants_rest else None
    halves = [split_exception(member, test, wants_rest) for member in error.exceptions]
    return (
        derive_group(error, [match for match, _ in halves if match is not None]),
        derive_group(error, [rest for _, rest in halves if rest is not None]),
    )


class BaseExceptionGroup(BaseException):
    def __new__(cls, *arguments: Any, **keywords: Any) -> Any:
        if len(arguments) != 2:
            raise TypeError(f"BaseExceptionGroup.__new__() takes exactly 2 arguments ({len(arguments)} given)")
        message, members = arguments
        if not isinstance(message, str):
            raise TypeError(f"BaseExceptionGroup.__new__() argument 1 must be str, not {type_name(message)}")
        if isinstance(members, dict) or not hasattr(members, "__getitem__"):
            raise TypeError("second argument (exceptions) must be a sequence")
        members = tuple(members)
        if not members:
            raise ValueError("second argument (exceptions) must be a non-empty sequence")
        ordinary = True
        for index, member in enumerate(members):
            if not isinstance(member, BaseException):
                raise ValueError(f"Item {index} of second argument (exceptions) is not an exception")
            ordinary = ordinary and isinstance(member, Exception)
        if ordinary and cls is BaseExceptionGroup:
            cls = ExceptionGroup
        elif not ordinary and issubclass(cls, Exception):
            name = "an ExceptionGroup" if cls is ExceptionGroup else f"'{cls.__name__}'"
            raise TypeError(f"Cannot nest BaseExceptions in {name}")
        group = BaseException.__new__(cls, *arguments)
        group._message_ = message
        group._exceptions_ = members
        return group

    @property
    def message(self) -> str:
        return self._message_

    @property
    def exceptions(self) -> tuple:
        return self._exceptions_

    def __str__(self) -> str:
        count = len(self._exceptions_)
        return f"{self._message_} ({count} sub-exception{'s' if count > 1 else ''})"

    def __class_getitem__(cls, item: Any) -> Any:
        return type(list[int])(cls, item)

    def derive(self, members: Sequence, /) -> Any:
        return BaseExceptionGroup(self._message_, members)

    def split(self, condition: Any, /) -> tuple:
        return split_exception(self, exception_test(condition), True)

    def subgroup(self, condition: Any, /) -> Any:
        return split_exception(self, exception_test(condition), False)[0]


class ExceptionGroup(BaseExceptionGroup, Exception):
    pass


class StarDispatch:
    """The state of a `try` statement with `except*` clauses."""

    def __init__(self, original: BaseException) -> None:
        self.original = self.unmatched = original
        self.match = self.trace_of_match = None
        self.raised = []
        self.reraised = []


def take_star_match(dispatch: StarDispatch, classes: Any) -> BaseException | None:
    if not is_exception_classes(classes):
        raise TypeError("catching classes that do not inherit from BaseException is not allowed")
    for cls in classes if type(classes) is tuple else (classes,):
        if issubclass(cls, BaseExceptionGroup):
            raise TypeError("catching ExceptionGroup with except* is not allowed. Use except instead.")
    error = dispatch.unmatched
    is_group = isinstance(error, BaseExceptionGroup)
    if isinstance(error, classes):
        dispatch.match, dispatch.unmatched = error if is_group else BaseExceptionGroup("", (error,)), None
    elif is_group:
        dispatch.match, dispatch.unmatched = error.split(classes)
    else:
        return None
    dispatch.trace_of_match = None if dispatch.match is None else dispatch.match.__trace__
    return dispatch.match


def note_star_outcome(dispatch: StarDispatch, error: BaseException | None) -> None:
    """Only a bare `raise` puts the match back in its group. `raise error` adds to its traceback, which makes it new."""
    is_reraised = error is dispatch.match and error.__trace__ is dispatch.trace_of_match
    if is_reraised and isinstance(dispatch.original, BaseExceptionGroup):
        dispatch.reraised.append(error)
    elif error is not None:
        dispatch.raised.append(error)


def finish_star_dispatch(dispatch: StarDispatch) -> BaseException | None:
    """Returns the exception that the `try` statement raises at its end, or None.

    It combines the new exceptions that the clauses raised with the unhandled part of the original group, which keeps
    its nesting.
    """
    left = dispatch.unmatched
    if dispatch.reraised:
        pending = dispatch.reraised + [left]
        leaves = set()
        for error in pending:
            if isinstance(error, BaseExceptionGroup):
                pending += error.exceptions
            else:
                leaves.add(id(error))
        left = split_exception(dispatch.original, lambda error: id(error) in leaves, False)[0]
    errors = dispatch.raised if left is None else dispatch.raised + [left]
    if len(errors) > 1:
        return BaseExceptionGroup("", errors)
    return errors[0] if errors else None
