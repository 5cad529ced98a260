"""Objects that say how they are pickled travel that way, and a `__dict__` that is shared stays so."""

import copyreg
import dataclasses
import functools
import io
import mmap
import pickle
import threading
import types

import pytest

import pysnek

SCALE = 10


class Guarded:
    def __init__(self, items):
        self.items, self.lock = items, threading.Lock()

    def __getstate__(self):
        return {"items": self.items}

    def __setstate__(self, state):
        self.items, self.lock = state["items"], threading.Lock()
        self.total = self._total()

    def _total(self):
        return SCALE * sum(self.items)


class Rebuilt(list):
    def __init__(self, count):
        super().__init__(range(count))
        self.total, self.source = count, (n for n in self)

    def __reduce__(self):
        return Rebuilt, (len(self),)


class Slotted:
    __slots__ = ("total", "handle")

    def __init__(self, total):
        self.total, self.handle = total, threading.Lock()

    def __getstate__(self):
        return None, {"total": self.total}


class Keyworded:
    def __new__(cls, *, total):
        made = super().__new__(cls)
        made.total = total
        return made

    def __getnewargs_ex__(self):
        return (), {"total": self.total}

    def __getstate__(self):
        return None


class Registered:
    def __init__(self, total):
        self.total, self.source = total, iter(lambda: 1, 2)


def set_total(target, total):
    target.total = total


class WithSetter:
    def __reduce_ex__(self, protocol):
        return WithSetter, (), 8, None, None, set_total


class Failing(Exception):
    def __init__(self, total):
        super().__init__("failed")
        self.total, self.lock = total, threading.Lock()

    def __reduce__(self):
        return Failing, (self.total,)


@dataclasses.dataclass(frozen=True, slots=True)
class Frozen:
    total: int


copyreg.pickle(Registered, lambda item: (Registered, (item.total,)))
SUBJECTS = [Guarded([1, 2]), Rebuilt(3), Slotted(4), Keyworded(total=5), Registered(6), WithSetter(), Failing(7)]


@pytest.mark.parametrize("subject", [*SUBJECTS, Frozen(9)], ids=lambda subject: type(subject).__name__)
def test_an_object_arrives_as_pickle_would_bring_it(run, subject):
    expected = pickle.loads(pickle.dumps(subject)).total
    assert run(lambda _: subject.total, [0]).values() == [expected]
    pairs = [[subject, subject]] * 2
    assert run(lambda pair: (pair[0].total, pair[0] is pair[1]), pairs).values() == [(expected, True)] * 2


class Linked:
    def __init__(self):
        self.other, self.lock = self, threading.Lock()

    def __getstate__(self):
        return {"other": self.other}


def test_state_may_lead_back_to_its_object(run):
    first, second = Linked(), Linked()
    first.other, second.other = second, first
    assert run(lambda given: (first.other.other is first, given.other.other is given), [first])[0].value == (True, True)


class Counted:
    def __init__(self):
        self.items = [1]

    def __setstate__(self, state):
        self.total = SCALE * len(state["items"])

    def is_default(self):
        return self is DEFAULT


DEFAULT = Counted()


def test_an_instance_that_its_own_class_names(run):
    assert run(lambda _: (Counted().is_default(), DEFAULT.is_default(), DEFAULT.total), [0])[0].value == (0, 1, 10)


class Unpicklable:
    total = 3

    def __reduce__(self):
        raise TypeError("not to be pickled")


class Broken:
    def __getstate__(self):
        return self.missing


def test_an_object_that_refuses_pickling_is_copied_as_by_a_fork(run):
    subject = Unpicklable()
    assert run(lambda _: subject.total, [0]).values() == [3]


def test_a_fault_in_getstate_is_named(run):
    with pytest.raises(pysnek.CaptureError, match=r"inputs\[0\].*missing"):
        run(id, [Broken()])


class Options(dict):
    def __init__(self, **items):
        super().__init__(**items)
        self.__dict__ = self


class Borg:
    shared = {"depth": 0}

    def __init__(self):
        self.__dict__ = self.shared


def change_both_ways(options):
    options["depth"], options.width = 5, 6
    return options.depth, options["width"], options.inner.size, vars(options) == options, len(options)


def test_a_dict_that_is_its_own_namespace(run):
    options = Options(depth=1, inner=Options(size=2))
    assert run(lambda _: change_both_ways(options), [0]).values() == [(5, 6, 2, True, 3)]
    assert run(change_both_ways, [options]).values() == [(5, 6, 2, True, 3)]


def test_instances_that_share_a_namespace(agrees):
    first, second = Borg(), Borg()

    def share(depth):
        first.depth = depth
        return second.depth, Borg().depth

    agrees(share, [4])


@pytest.mark.parametrize("newline", [None, "", "\n", "\r", "\r\n"])
def test_a_text_in_memory_keeps_its_newlines(agrees, newline):
    text = io.StringIO("a\r\nb\rc\n", newline)
    agrees(lambda more: (text.readlines(), text.write(more), text.getvalue()), ["d\n"])


def test_a_view_follows_its_dict(agrees):
    table = {"a": 1}
    keys, proxy = table.keys(), types.MappingProxyType(table)
    agrees(lambda key: (table.setdefault(key, 2), list(keys), dict(proxy)), ["b"])


def test_an_exception_keeps_its_file_and_its_cause(agrees):
    error = OSError(2, "absent", "rates.csv")
    error.__cause__ = ImportError("none", name="rates")
    agrees(lambda _: (str(error), error.filename, error.__cause__.name), [0])


def test_wrappers_keep_the_attributes_that_they_were_given(agrees):
    cached, partial = functools.cache(set_total), functools.partial(abs)
    cached.tag, partial.tag, partial.__name__ = 1, [2], "size"
    agrees(lambda _: (cached.tag, partial.tag, partial.__name__), [0])


def test_an_object_that_cannot_be_examined_is_refused_by_name(run):
    """Functions that Boost.Python wraps claim to be builtins, and lack their attributes."""

    class Disguised(mmap.mmap):
        __class__ = types.BuiltinFunctionType

    class Hostile(mmap.mmap):
        def __getattribute__(self, name):
            raise RuntimeError("closed")

    for handle in (Disguised(-1, 8), Hostile(-1, 8)):
        with pytest.raises(pysnek.CaptureError, match="reached by <lambda>.__defaults__"):
            run(lambda _, handle=handle: handle, [0])
