"""Restrictions on programs: they may import only allowed modules, and may not reach the prelude's trusted parts."""

outside_modules = set()  # top-level names that the host found outside the standard library
installed_files = set()  # the files of those that an installer put there, and that are not the caller's own
import_rules = {}  # The key "allowed" gives the outside modules that may be imported. If it is absent, all of them may.


def is_refused(name: str) -> bool:
    """Whether an import is forbidden. An allowed package may import anything as it loads; a standard module may not."""
    top = name.partition(".")[0]
    if top not in outside_modules or top in import_rules.get("allowed", outside_modules):
        return False
    return outside_modules.isdisjoint([running.partition(".")[0] for running in modules_running])


def check_import(name: str) -> None:
    if is_refused(name):
        top = name.partition(".")[0]
        remedy = f"a source string imports only the standard library; to allow this, pass imports=[{top!r}]"
        raise ModuleNotFoundError(f"No module named {top!r} here: {remedy}", name=top)


def allow_imports(allowed: frozenset | None, for_all_programs: bool) -> None:
    import_rules.clear()
    if allowed is not None:
        import_rules["allowed"] = allowed
    # Calls share a base image, in which an earlier call may have left packages that this one does not allow.
    if for_all_programs and outside_modules and not allowed:
        for name in [name for name in modules if is_refused(name)]:
            del modules[name]


def run_with_allowed_imports(wrapped: tuple, given: object) -> object:
    start, target, import_rules["allowed"] = wrapped
    return start(target, given)


def restrict_programs(numbers: list[int], allowed: frozenset) -> None:
    for number in numbers:
        programs[number] = run_with_allowed_imports, (*programs[number], allowed)


def names_between(first: str, last: str) -> list[str]:
    names = list(runtime_namespace)
    return names[names.index(first) : names.index(last) + 1]


# The core and the host call the prelude's functions by name and trust what they return. So a program may not rebind any
# name of the prelude, and may not call these at all.
WITHHELD = {
    *names_between("programs", "describe_failure"),
    *names_between("import_effects", "recordings"),
    *names_between("record_output", "settle_imports"),
    *names_between("outside_modules", "names_between"),
    *names_between("start_subtask", "binding_command"),
    *names_between("judged_errors", "test_runner"),
    *"""WITHHELD runtime_namespace modules_running run_module preload_module preload_imports ask_host
    preload_statements preload_patterns
    job_variable evaluated_files changeable_parts set_guards begin_measured end_task
    fetch_source frozen_programs take_changes redo_change take_output frame_locals commands receive_grants""".split(),
} - {"awaiting_imports"}


class library_view:
    """The module `_runtime`, by which patches/ imports the prelude's names. Programs can reach it, so it hides some."""

    __slots__ = ()
    __name__ = property(lambda self: "_runtime")

    def __getattr__(self, name: str) -> object:
        if type(name) is not str or name in WITHHELD or name not in runtime_namespace:
            raise AttributeError(f"module '_runtime' has no attribute {name!r}")
        return runtime_namespace[name]

    def __setattr__(self, name: str, value: object) -> None:
        if type(name) is not str or name not in ("system", "standard_output"):
            raise AttributeError("module '_runtime' is read-only")
        runtime_namespace[name] = value

    def __dir__(self) -> list[str]:
        return list(runtime_namespace)


modules["_runtime"] = library_view()
