"""__del__ and weak references. CPython runs them at once, so each part collects before it looks."""

import copy
import gc
import sys
import weakref

events = []


def seen():
    gc.collect()
    print(events)
    events.clear()


class Noisy:
    def __init__(self, name, held=None):
        self.name, self.held = name, held

    def __del__(self):
        events.append(self.name)


class Plain:
    pass


def dropped_and_kept():
    Noisy("discarded")
    kept = Noisy("kept")
    seen()
    for number in range(3):
        last = Noisy(number)
    seen()
    if kept:
        branch = Noisy("assigned in a branch")
    del kept
    seen()
    try:
        Noisy("in a try")
        seen()
    finally:
        seen()
    del last, branch


def stale_registers(flag):
    if flag:
        first, second = Noisy("first"), Noisy("second")
        del first
        return second
    seen()


dropped_and_kept()
seen()
stale_registers(True)
stale_registers(False)

# An owner is finalized before what it holds, whichever was made first.
Noisy("outer", [Noisy("middle", {"key": Noisy("inner")})])
seen()
owner = Noisy("made first")
owner.held = Noisy("made last")
del owner
seen()

# Containers let go of what is removed from them.
for remove in ("items.pop()", "items.clear()", "del items[0]", "items[:] = []", "items.remove(items[0])", "items *= 0"):
    items = [Noisy(remove)]
    exec(remove)
    seen()
for remove in ("table.pop(1)", "table.clear()", "del table[1]", "table.popitem()", "table[1] = 0"):
    table = {0: 0, 1: Noisy(remove)}
    exec(remove)
    seen()
members = {Noisy("member")}
members.pop()
seen()


class Items(list):
    def __del__(self):
        events.append(len(self))


class Failure(Exception):
    def __del__(self):
        events.append(self.args)


class Phoenix:
    def __del__(self):
        global risen
        events.append("rose")
        risen = self


Items([1, 2])
try:
    raise Failure("caught")
except Failure:
    pass
copy.copy(original := Noisy("copied"))
Phoenix()
seen()
del risen, original
seen()

cycle = Noisy("cycle")
cycle.held = cycle
del cycle
seen()


class Broken:
    def __del__(self):
        raise ValueError("in __del__")


sys.unraisablehook = lambda unraisable: events.append((unraisable.exc_value, unraisable.object.__qualname__))
Broken()
seen()

target = Plain()
first = weakref.ref(target, lambda dead: events.append(("first", dead())))
second = weakref.ref(target, lambda dead: events.append("second"))
weakref.ref(target, lambda dead: events.append("never: the reference died first"))
shared, proxy = weakref.ref(target), weakref.proxy(target)
seen()
print(shared is weakref.ref(target), shared() is target, weakref.getweakrefcount(target), hash(shared) == hash(target))
del target
seen()
print(shared(), first.__callback__, shared == first, shared == shared, "dead" in repr(shared), type(hash(shared)))
for use in (lambda: proxy.name, lambda: hash(second)):
    try:
        use()
    except (ReferenceError, TypeError) as error:
        print(repr(error))

values, keys, group = weakref.WeakValueDictionary(), weakref.WeakKeyDictionary(), weakref.WeakSet()
survivors = []
for number in range(50):
    values[number] = thing = Plain()
    keys[thing] = Noisy(number) if number == 7 else number
    group.add(thing)
    if number % 20 == 0:
        survivors.append(thing)
del thing
seen()
print(sorted(values), sorted(keys.values()), len(group))

method = weakref.WeakMethod((owner := Noisy("bound")).__init__)
cleanup = weakref.finalize(owner, events.append, "finalize")
print(method() is not None, cleanup.alive)
del owner
seen()
print(method(), cleanup.alive)


class Late:
    def __init__(self, name):
        self.name = name


class Later(Late):
    pass


class Early(Late):
    def __del__(self):
        late_events.append("early " + self.name)


late_events = []
Late("dropped before")
held = [Late("a"), {"key": Later("b")}, Early("c")]
Late.__del__ = lambda self: late_events.append("replaced")
Late.__del__ = lambda self: late_events.append(self.name)
held.append(Late("d"))
gc.collect()
print(late_events)
held.clear()
gc.collect()
print(sorted(late_events))


class Plain:
    pass


changed = Plain()
changed.name = "changed"
for cls in (Early, Plain, Early):
    changed.__class__ = cls
late_events.clear()
del changed
gc.collect()
print(late_events)
