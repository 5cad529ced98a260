"""Says how the native encoder copies the instances of each class, so that inputs need no steps to rebuild them."""

import collections
import datetime
import enum
import functools
import random
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pysnek._base.origins import Origin
from pysnek._base.shared import Classification
from pysnek._serialize.capture.bundle import is_definition_class
from pysnek._serialize.capture.instances import (
    form_of,
    has_only_attributes,
    has_own_recipe,
    payload_of,
    shares_its_dict,
    state_of,
)
from pysnek._serialize.capture.numpy_values import is_of_numpy, simple_numpy_state
from pysnek._serialize.capture.pandas_values import is_of_pandas
from pysnek._serialize.libraries.names import origin_of_class
from pysnek._serialize.results.standard import DAY_TICKS, standard_class

# An instance's payload or None, and a new dict of its attributes, as the task's class has them.
State = tuple[object, dict[str, Any]]


class Form(NamedTuple):
    classification: int
    state_of: Callable[[Any], State | None] | None = None  # it gives None for an instance that needs steps after all
    can_be_key: bool = False  # whether the core hashes and compares its instances without running Python code


def _clock_ticks(moment: datetime.time | datetime.datetime) -> int:
    return ((moment.hour * 60 + moment.minute) * 60 + moment.second) * 10**6 + moment.microsecond


def _date_state(day: datetime.date) -> State:
    return None, {"_ticks_": day.toordinal() * DAY_TICKS, "_year_": day.year, "_month_": day.month, "_day_": day.day}


def _time_state(time: datetime.time) -> State:
    return None, {"_ticks_": _clock_ticks(time), "_tzinfo_": time.tzinfo, "_fold_": time.fold}


def _datetime_state(moment: datetime.datetime) -> State:
    return None, {
        "_ticks_": moment.toordinal() * DAY_TICKS + _clock_ticks(moment),
        "_year_": moment.year,
        "_month_": moment.month,
        "_day_": moment.day,
        "_tzinfo_": moment.tzinfo,
        "_fold_": moment.fold,
    }


def _timedelta_state(span: datetime.timedelta) -> State:
    return None, {"_ticks_": span.days * DAY_TICKS + span.seconds * 10**6 + span.microseconds}


def _timezone_state(zone: Any) -> State:
    offset, *name = zone.__getinitargs__()
    return None, {"_offset": offset, "_name": name[0] if name else None}


def _decimal_state(number: Any) -> State:
    sign, digits, exponent = number.as_tuple()
    text = bytes(digits).hex()[1::2]
    return None, {"_sign_": sign, "_int_": text, "_exp_": exponent, "_is_special_": type(exponent) is str}


def _fraction_state(number: Any) -> State:
    return None, {"_numerator": number.numerator, "_denominator": number.denominator}


def _uuid_state(identifier: Any) -> State:
    return None, {"int": identifier.int, "is_safe": identifier.is_safe}


# By module and name, since most programs import none of these.
_STANDARD_FORMS = {
    ("datetime", "date"): Form(Classification.PLAIN_STATE, _date_state),
    ("datetime", "timedelta"): Form(Classification.PLAIN_STATE, _timedelta_state),
    ("decimal", "Decimal"): Form(Classification.PLAIN_STATE, _decimal_state),
    ("datetime", "time"): Form(Classification.ANY_STATE, _time_state),
    ("datetime", "datetime"): Form(Classification.ANY_STATE, _datetime_state),
    ("datetime", "timezone"): Form(Classification.ANY_STATE, _timezone_state),
    ("fractions", "Fraction"): Form(Classification.ANY_STATE, _fraction_state),
    ("uuid", "UUID"): Form(Classification.ANY_STATE, _uuid_state),
}
_RARE_SCALARS = "longlong", "ulonglong", "longdouble", "clongdouble"  # which are not classes of their own in tasks


def _state_as_it_is(base: type, slots: dict[str, Any], instance: object) -> State | None:
    return None if shares_its_dict(instance) else (payload_of(instance, base), state_of(instance, slots))


def _compares_as_builtin(cls: type) -> bool:
    holders = {next(base for base in cls.__mro__ if name in vars(base)) for name in ("__hash__", "__eq__")}
    return holders in ({enum.Enum, object}, {int}, {str}, {tuple})


def input_form(cls: type) -> Form:
    if is_definition_class(cls):
        return Form(Classification.DEFINITION, can_be_key=issubclass(cls, enum.Enum) and _compares_as_builtin(cls))
    if (name := (cls.__module__, cls.__qualname__)) in _STANDARD_FORMS and standard_class(*name) is cls:
        return _STANDARD_FORMS[name]
    if name == ("zoneinfo", "ZoneInfo"):
        return Form(Classification.DEFINITION)
    if issubclass(cls, np.dtype | np.bool_):
        return Form(Classification.DEFINITION)
    if cls is np.ndarray or (issubclass(cls, np.generic) and is_of_numpy(cls) and cls.__name__ not in _RARE_SCALARS):
        return Form(Classification.ANY_STATE, simple_numpy_state)
    if has_only_attributes(cls):
        return Form(Classification.PLAIN_INSTANCE)
    base, slots = form_of(cls) or (None, {})
    needs_steps = base in (BaseException, random.Random, collections.deque) or hasattr(cls, "__del__")
    if base is None or needs_steps or is_of_pandas(cls) or has_own_recipe(cls):
        return Form(Classification.FOREIGN)
    if base is tuple and not cls.__dictoffset__ and origin_of_class(cls) is not Origin.STANDARD:
        return Form(Classification.NAMED_TUPLE, can_be_key=_compares_as_builtin(cls))
    return Form(Classification.ANY_STATE, functools.partial(_state_as_it_is, base, slots))
