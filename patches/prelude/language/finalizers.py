"""When and how finalizers run: __del__, the callbacks of weak references, and the `finally` of dropped generators.

Each search for garbage costs steps in proportion to the task's data, so automatic searches are limited in frequency.
See core_cu/vm/finalizers/finalizers.h for the rest.
"""

# Searches for garbage are spaced out by steps. These say how many steps early a search may run.
SOON, AT_ANY_COST = 4_000_000, 1 << 61
MAX_FINALIZING_ROUNDS = 64
LATEST_HOLDERS = 256


def report_unraisable(error: BaseException, culprit: object) -> None:
    try:
        load_module("sys")._report_unraisable(error, culprit)
    except Exception:
        pass


def finalize_object(garbage: object) -> None:
    culprit = garbage
    try:
        if type(garbage) is generator or type(garbage) is coroutine:
            close_generator(garbage)
        elif (culprit := class_lookup(type(garbage), "__del__")) is not None:
            special(garbage, "__del__")()
    except BaseException as error:
        report_unraisable(error, culprit)


def take_garbage(items: list, index: int) -> object:
    taken, items[index] = items[index], None
    return taken


def expire_entry(entry: list) -> None:
    (forget_export if type(entry[1]) is int else modules["_weakref"]._expire)(entry)


def run_finalizers(rounds: int, *survivors: object) -> int:
    """Finds garbage and runs its finalizers, at most `rounds` times. Returns how many objects it found.

    It takes several rounds because a finalizer may make more garbage, and weak references are cleared only after
    __del__ has run.
    """
    total = 0
    while rounds and (count := find_garbage(*survivors)):
        found = watched_list(count < 0)
        for index in range(len(found) - abs(count), len(found)):
            (finalize_object if count > 0 else expire_entry)(take_garbage(found, index))
        total, rounds = total + abs(count), rounds - 1
    return total


def finalize_within(steps_ahead: int, rounds: int = MAX_FINALIZING_ROUNDS) -> int:
    if not begin_finalizing(steps_ahead):
        return 0
    try:
        return run_finalizers(rounds)
    finally:
        end_finalizing(False)


def finalize_when_due() -> None:
    if begin_finalizing(0):
        finish_finalizing()


def finish_finalizing() -> None:
    try:
        run_finalizers(2)
    finally:
        end_finalizing(False)


def finalize_soon() -> None:
    """Searches for garbage early, at a point where a program is likely to rely on prompt finalization."""
    finalize_within(SOON, 2)


def finalize_and_raise(error: BaseException) -> None:
    """Closes the generators that a builtin has abandoned by raising the error, which then goes on as it was."""
    context = error.__context__
    finalize_soon()
    try:
        raise error
    finally:
        store_attribute(error, "__context__", context)


def finalize_all_garbage() -> int:
    return finalize_within(AT_ANY_COST)


def modules_of_holders(stream: object) -> list:
    """For each of the latest objects with finalizers that has the stream as an attribute, the module of its class."""
    found = []
    for holder in (watched_list(False) or ())[: -LATEST_HOLDERS - 1 : -1]:
        cls = type(holder)
        if holder is not None and cls is not generator and cls is not coroutine and cls.__module__ != "_files.binary":
            found += [cls.__module__ for _, value in instance_items(holder) if value is stream][:1]
    return found


def finalize_holders(stream: object, user: function = None) -> bool:
    """Searches for garbage, at any cost, if an object with a finalizer holds the stream.

    An archive that was dropped without being closed writes its last bytes in its finalizer. If the function `user` of
    the stream seems to be the only holder's own code, it returns False and does not search.
    """
    holders = modules_of_holders(stream)
    if user is not None and holders == [user.__module__]:
        return False
    if holders:
        finalize_all_garbage()
    return True


def watch_object(made: object) -> object:
    """Registers an instance with a __del__, a generator or the entry of a weak reference, to be finalized."""
    if watch(made):
        finalize_within(0, 2)
    return made


def add_finalizer(cls: type, finalizer: object) -> None:
    """Assigns a class's __del__, and registers the instances that it already has."""
    define(cls, "__del__", finalizer)
    watch(None)
    for instance in reachable_instances(cls):
        watch(instance)


def change_to_finalized_class(instance: object, cls: type) -> None:
    change_class(watch_object(instance), cls, True)


def finalize_for_memory() -> None:
    """Runs finalizers to free memory. The core calls it before raising MemoryError, and retries the instruction."""
    found = 0
    try:
        found = run_finalizers(MAX_FINALIZING_ROUNDS)
    finally:
        end_finalizing(not found)


def finalize_at_end(outcome: object, flags: int) -> object:
    """Runs the exit hooks and finalizers after a task or a command, and then returns or raises its outcome."""
    try:
        if kept(KEPT_EXIT_HOOKS):
            run_exit_hooks()
    finally:
        if flags & END_HAS_FINALIZERS:
            end_finalizing(False)
            begin_finalizing(AT_ANY_COST)
            run_finalizers(MAX_FINALIZING_ROUNDS)
            if flags & END_IS_LAST:
                run_finalizers(MAX_FINALIZING_ROUNDS, outcome)
            end_finalizing(False)
            if kept(KEPT_EXIT_HOOKS):
                run_exit_hooks()
    if flags & END_RAISED:
        raise outcome
    return outcome
