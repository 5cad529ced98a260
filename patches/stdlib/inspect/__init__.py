"""The parts of inspect that examine live objects and need no source code."""

from __future__ import annotations

import sys
import types
from collections import namedtuple

from _runtime import MISSING, Any, Callable, Unsupported, class_lookup, generator_state

from ._signatures import CO_VARARGS, CO_VARKEYWORDS, BoundArguments, Parameter, Signature, formatannotation, signature  # noqa: F401
from ._signatures import _empty as _empty
from ._signatures import _ParameterKind as _ParameterKind

CO_OPTIMIZED, CO_NEWLOCALS, CO_NESTED, CO_GENERATOR = 1, 2, 16, 32
CO_COROUTINE, CO_ITERABLE_COROUTINE, CO_ASYNC_GENERATOR = 128, 256, 512
_STATES = ("CREATED", "SUSPENDED", "RUNNING", "CLOSED")
globals().update({f"{kind}_{state}": f"{kind}_{state}" for kind in ("GEN", "CORO", "AGEN") for state in _STATES})

FullArgSpec = namedtuple("FullArgSpec", "args varargs varkw defaults kwonlyargs kwonlydefaults annotations")
FrameInfo = namedtuple("FrameInfo", "frame filename lineno function code_context index")
Traceback = namedtuple("Traceback", FrameInfo._fields[1:])
ArgInfo = namedtuple("ArgInfo", "args varargs keywords locals")


def _is_a(cls: type) -> Callable:
    return lambda object: isinstance(object, cls)


isclass, ismodule, isfunction, iscode = map(_is_a, (type, types.ModuleType, types.FunctionType, types.CodeType))
isgenerator, iscoroutine, isasyncgen = map(_is_a, (types.GeneratorType, types.CoroutineType, types.AsyncGeneratorType))
isframe, istraceback, ismemberdescriptor = map(
    _is_a, (types.FrameType, types.TracebackType, types.MemberDescriptorType)
)


def isbuiltin(object: Any) -> bool:
    return type(object.__func__ if type(object) is types.MethodType else object) is types.BuiltinFunctionType


def ismethod(object: Any) -> bool:
    return type(object) is types.MethodType and not isbuiltin(object)


def isroutine(object: Any) -> bool:
    return isfunction(object) or ismethod(object) or isbuiltin(object)


def isawaitable(object: Any) -> bool:
    return hasattr(type(object), "__await__")


def isabstract(object: Any) -> bool:
    return isclass(object) and bool(getattr(object, "__abstractmethods__", None))


def isdatadescriptor(object: Any) -> bool:
    return not isclass(object) and (hasattr(type(object), "__set__") or hasattr(type(object), "__delete__"))


def ismethoddescriptor(object: Any) -> bool:
    if isbuiltin(object):
        return type(object) is not types.MethodType and hasattr(object, "__objclass__")
    binds = hasattr(type(object), "__get__") and not isdatadescriptor(object)
    return binds and not (isclass(object) or isfunction(object) or ismethod(object))


def _has_flag(flag: int) -> Callable:
    def check(obj: Any) -> bool:
        while ismethod(obj) or type(obj).__name__ == "partial":
            obj = obj.__func__ if ismethod(obj) else obj.func
        return isfunction(obj) and bool(obj.__code__.co_flags & flag)

    return check


isgeneratorfunction, iscoroutinefunction = _has_flag(CO_GENERATOR), _has_flag(CO_COROUTINE)
isasyncgenfunction = _has_flag(CO_ASYNC_GENERATOR)


def getgeneratorstate(generator: Any) -> str:
    return f"GEN_{_STATES[generator_state(generator)]}"


def getcoroutinestate(coroutine: Any) -> str:
    return f"CORO_{_STATES[generator_state(coroutine)]}"


def getasyncgenstate(agen: Any) -> str:
    return f"AGEN_{_STATES[generator_state(agen)]}"


def getmembers(object: Any, predicate: Callable | None = None) -> list[tuple]:
    pairs = [(name, getattr(object, name, MISSING)) for name in dir(object)]
    return [pair for pair in pairs if pair[1] is not MISSING and (predicate is None or predicate(pair[1]))]


def getmro(cls: type) -> tuple:
    return cls.__mro__


def getattr_static(obj: Any, attr: str, default: Any = MISSING) -> Any:
    inherited = class_lookup(type(obj), attr, default)
    if isclass(obj):
        found = class_lookup(obj, attr, inherited)
    else:
        found = inherited if isdatadescriptor(inherited) else getattr(obj, "__dict__", {}).get(attr, inherited)
    if found is MISSING:
        raise AttributeError(attr)
    return found


def getmodule(object: Any) -> Any:
    return object if ismodule(object) else sys.modules.get(getattr(object, "__module__", None))


def unwrap(func: Callable, *, stop: Callable | None = None) -> Callable:
    while hasattr(func, "__wrapped__") and not (stop and stop(func)):
        func = func.__wrapped__
    return func


def cleandoc(doc: str) -> str:
    first, *others = doc.expandtabs().split("\n")
    margin = min([len(line) - len(line.lstrip()) for line in others if line.strip()], default=0)
    return "\n".join([first.lstrip()] + [line[margin:] for line in others]).strip("\n")


def getdoc(object: Any) -> str | None:
    for owner in object.__mro__ if isclass(object) else (object,):
        if isinstance(doc := getattr(owner, "__doc__", None), str):
            return cleandoc(doc)
    return None


def get_annotations(obj: Any, *, globals: Any = None, locals: Any = None, eval_str: bool = False) -> dict:
    found = obj.__dict__.get("__annotations__", {}) if isclass(obj) else getattr(obj, "__annotations__", {})
    if not eval_str:
        return dict(found)
    scope = globals or getattr(unwrap(obj), "__globals__", None) or __import__(obj.__module__, fromlist="_").__dict__
    return {name: eval(hint, scope, locals) if isinstance(hint, str) else hint for name, hint in found.items()}


def getfullargspec(func: Callable) -> FullArgSpec:
    found = signature(func.__func__ if ismethod(func) else func, follow_wrapped=False)
    only, ordinary, rest, named, surplus = [
        [each for each in found.parameters.values() if each.kind == kind] for kind in range(5)
    ]
    return FullArgSpec(
        [each.name for each in only + ordinary],
        rest[0].name if rest else None,
        surplus[0].name if surplus else None,
        tuple([each.default for each in only + ordinary if each.default is not each.empty]) or None,
        [each.name for each in named],
        {each.name: each.default for each in named if each.default is not each.empty} or None,
        get_annotations(func),
    )


def getcallargs(func: Callable, /, *args: Any, **keywords: Any) -> dict:
    if ismethod(func):
        func, args = func.__func__, (func.__self__, *args)
    bound = signature(func, follow_wrapped=False).bind(*args, **keywords)
    bound.apply_defaults()
    return dict(bound.arguments)


def currentframe() -> Any:
    return sys._getframe(1)


def getargvalues(frame: Any) -> ArgInfo:
    code = frame.f_code
    count = code.co_argcount + code.co_kwonlyargcount
    rest = iter(code.co_varnames[count:])
    starred = [next(rest) if code.co_flags & flag else None for flag in (CO_VARARGS, CO_VARKEYWORDS)]
    return ArgInfo(list(code.co_varnames[:count]), *starred, frame.f_locals)


def getframeinfo(frame: Any, context: int = 1) -> Traceback:
    return Traceback(frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name, None, None)


def getouterframes(frame: Any, context: int = 1) -> list[FrameInfo]:
    frames = []
    while frame is not None:
        frames.append(FrameInfo(frame, *getframeinfo(frame)))
        frame = frame.f_back
    return frames


def stack(context: int = 1) -> list[FrameInfo]:
    return getouterframes(sys._getframe(1))


def getsource(object: Any) -> str:
    raise Unsupported("reading source with inspect")


getsourcelines = getsourcefile = getfile = findsource = getcomments = getsource
