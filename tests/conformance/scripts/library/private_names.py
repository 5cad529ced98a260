# A subclass of a standard class may use any private name that CPython's class leaves free.
import array
import collections
import concurrent.futures
import copy
import datetime
import decimal
import io
import itertools
import json
import random
import threading
import weakref

NAMES = """_arguments _blocks _box _callback _closed _count _data _day _error _exceptions _fold _hash _head _imag _item
_left _length _maxlen _message _month _newline _number _owner _position _real _state _step _text _ticks _tzinfo _value
_version _year _sign _int _exp _is_special _fix _cmp _rescale _isnan""".split()


def subclass(base, *arguments, taken=()):
    made = type("Own", (base,), {})(*arguments)
    for name in NAMES:
        if name not in taken:
            setattr(made, name, "mine")
    return made


def show(made, *values):
    print(*values, {getattr(made, name) for name in ("_count", "_data", "_text", "_year")})


queue = subclass(collections.deque, [1, 2], 3)
queue.extend([3, 4])
show(queue, list(queue), queue.maxlen)
numbers = subclass(array.array, "i", [1])
numbers.append(2)
show(numbers, numbers.tolist())
generator = subclass(random.Random, 1)
show(generator, generator.random())
moment = subclass(datetime.datetime, 2020, 2, 28, 12)
show(moment, moment.isoformat(), (moment + datetime.timedelta(2)).day, copy.copy(moment).year)
span = subclass(datetime.timedelta, 1, 2)
show(span, span.total_seconds())
text = subclass(io.StringIO, "ab\ncd")
show(text, text.readline(), text.write("x"), text.getvalue(), text.closed)
data = subclass(io.BytesIO, b"ab")
show(data, data.read(1), data.getvalue(), data.closed)
wrapper = subclass(io.TextIOWrapper, io.BytesIO(b"ab\ncd"), "ascii")
show(wrapper, list(wrapper))
group = subclass(ExceptionGroup, "several", [KeyError(1)])
show(group, group, group.exceptions)
number = subclass(complex, 1, 2)
show(number, number * 2)
counter = subclass(itertools.count, 5)
show(counter, next(counter), next(counter))
reference = subclass(weakref.ref, show)
show(reference, reference() is show, reference.__callback__)
show(subclass(threading.local))
encoder = subclass(json.JSONEncoder)
show(encoder, encoder.encode([1]))
future = subclass(concurrent.futures.Future, taken=["_state"])
future.set_result(3)
show(future, future.result())
amount = subclass(decimal.Decimal, "-12.50")
show(amount, amount, amount * 3, amount < 0, round(amount, 1), amount.as_tuple(), amount._sign)
