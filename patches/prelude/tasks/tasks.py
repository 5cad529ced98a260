"""How a task begins and ends, and the functions that the host calls, each with two arguments, to prepare an image.

A program is a pair: a function of two parameters, and its first argument. The task's input is the second.
"""

exit_calls = []  # These are the calls registered with `atexit`.


LOST_CHANGE = (
    "tasks run side by side, so neither the caller nor later rows would see the change; "
    "return the value, or pass allow_changes=True to let each task change a copy of its own"
)


def is_loading_module() -> bool:
    return len(modules_running) > 0


programs = []
bundled = []  # the image's copies of the caller's objects
awaiting_imports = []  # Each item is some code whose imports are not yet preloaded, with its globals.
setup_printed = []
setup = {}  # This holds state that one of the host's calls leaves for the next.


def call_with_input(target: Callable, argument: object) -> object:
    return target(argument)


def call_with_inputs(target: Callable, arguments: Iterable) -> object:
    return target(*arguments)


def run_script(script: tuple[code, dict, module | None], variables: dict | None) -> object:
    top_level, namespace, main = script
    namespace = namespace.copy()
    if variables:
        namespace.update(variables)
    if main is not None:
        main.__dict__ = namespace
    try:
        return make_function(top_level, namespace)()
    except SystemExit as stop:
        if stop.code is not None and stop.code != 0:
            raise
    finally:
        if main is not None:
            finish_script()
    return None


def finish_script() -> None:
    """Runs the exit functions and flushes a replaced sys.stdout. Scripts that buffer their output rely on this."""
    if exit_calls:
        load_module("atexit")._run_exitfuncs()
    if system is not None and system.stdout is not standard_output and not getattr(system.stdout, "closed", False):
        getattr(system.stdout, "flush", tuple)()


def do_nothing(target: None, argument: object) -> None:
    pass


def run_after_finishing(wrapped: tuple, given: object) -> object:
    """Runs a program, first rebuilding its input if that needs Python code. Such an input arrives as (mark, steps)."""
    start, target, mark, finish = wrapped
    return start(target, finish(given[1]) if type(given) is tuple and given and given[0] is mark else given)


def run_after_converting(wrapped: tuple, given: object) -> object:
    start, target, convert = wrapped
    return start(target, convert(given))


def convert_inputs(converter: int, _: None) -> None:
    programs[:] = [(run_after_converting, (*program, bundled[converter])) for program in programs]


def run_with_stdin(wrapped: tuple, given: object) -> object:
    start, target, text, number = wrapped
    if text is None:
        text, given = given
    standard_input.feed(text if type(text) is str else text[number])
    return start(target, given)


def compile_script(source: str, filename: str) -> tuple:
    top_level, namespace, main = (
        compile_text(source, filename, SOURCE_SCRIPT, False),
        {"__name__": "__main__", "__doc__": None, **granted},
        None,
    )
    if not filename.startswith("<"):
        namespace["__file__"] = filename
    # A script can reach its own module only by importing something.
    if "import" in source:
        main = main_module()
    awaiting_imports.append((top_level, {}))
    return run_script, (top_level, namespace, main)


def prepare_script(source: str, filename: str) -> tuple:
    """Compiles a script and loads its imports, for tests/native/run_script.cpp."""
    program = compile_script(source, filename)
    preload_waiting(None, None)
    return program


def add_script(source: str, filename: str) -> None:
    programs.append(compile_script(source, filename))


def add_function(number: int, star: bool) -> None:
    programs.append((call_with_inputs if star else call_with_input, bundled[number]))


def initialize(number: int, _: None) -> None:
    if "random" in modules:
        modules["random"]._let_initializer_seed()
    if "numpy.random" in modules:
        modules["numpy.random"].mtrand.let_initializer_seed()
    bundled[number]()


def module_names(_: None, __: None) -> list[str]:
    return list(modules)


def guard_callers_data(libraries: frozenset, _: None) -> None:
    set_guards(load_module("_guarding").find_guards(bundled, libraries, changeable_parts))


def compile_entry(source: str, filename: str) -> None:
    top_level = compile_text(source, filename, SOURCE_MODULE, False)
    modules["__program__"] = program = module("__program__")
    program.__dict__.update(granted)
    if not filename.startswith("<"):
        program.__file__ = filename
    setup["top level"] = top_level, program.__dict__


def run_top_level(entry: str, _: None) -> None:
    """Runs a top level. Its allocations count against max_heap, so it must not add to tables that programs share."""
    top_level, names = setup["top level"]
    make_function(top_level, names)()
    finalize_all_garbage()
    if entry not in names:
        raise NameError(f"the program defines no {entry!r}, which is its entry")


def add_entry(entry: str, star: bool) -> None:
    top_level, names = setup.pop("top level")
    awaiting_imports.append((top_level, {}))
    programs.append((call_with_inputs if star else call_with_input, names[entry]))


def abandon_entry(_: None, __: None) -> None:
    setup.pop("top level", None)
    abandon_imports(None, None)


def run_with_changes(wrapped: tuple, given: object) -> object:
    start, target, changes, imported, depth = wrapped
    for place in range(0, len(changes), 2):
        redo_change(changes[place], changes[place + 1])
    if imported:
        modules.update(imported)
    recursion_limit(depth)
    return start(target, given)


def begin_isolation(_: None, __: None) -> None:
    setup["before"] = modules.copy(), recursion_limit()


def end_isolation(succeeded: bool, _: None) -> None:
    """Undoes a top level's changes to the objects that programs share. Its own tasks redo them as they start."""
    note_effects(None, None)
    (known, previous_depth), depth = setup.pop("before"), recursion_limit()
    imported = {name: loaded for name, loaded in modules.items() if known.get(name) is not loaded}
    imported.pop("__program__", None)
    modules.clear()
    modules.update(known)
    recursion_limit(previous_depth)
    importing = modules, modules_running, recordings, failed_imports, awaiting_imports, outside_modules, import_rules
    changes = take_changes(programs, setup, setup_printed, installed_files, *importing)
    if succeeded and (changes or imported or depth != previous_depth):
        programs[-1] = run_with_changes, (*programs[-1], changes, imported, depth)


def imports_are_loaded(top_level: code, source: str) -> bool:
    """Whether all of the source's imports are at its top level and only bind names that are already loaded.

    A source that imports `re` does not qualify, since its patterns are compiled ahead of time.
    """
    imports = code_imports(top_level)
    for level, name, names in imports:
        if level or name == "re" or name in import_effects or type(modules.get(name)) is not module:
            return False
        for member in names or ():
            if member not in modules[name].__dict__:
                return False
    return len(imports) == source.count("import")


def plain_entry(source: str, filename: str, blank: dict, entry: str, steps: int) -> object:
    top_level = compile_compactly(source, filename, SOURCE_MODULE, False)
    has_imports = "import" in source
    # This overestimates the steps. A top level that might come near the limit is run alone, where the limit applies.
    if not only_defines(top_level, (steps - 200) // (100 if has_imports else 4)):
        return None
    if has_imports and not imports_are_loaded(top_level, source):
        return None
    namespace = blank.copy()
    make_function(top_level, namespace)()
    return namespace[entry]


def main_module(_: None = None, __: None = None) -> module:
    return modules.get("__main__") or modules.setdefault("__main__", module("__main__"))


def plain_script(source: str, filename: str, blank: dict) -> tuple:
    top_level = compile_compactly(source, filename, SOURCE_SCRIPT, False)
    if "import" not in source:
        return top_level, blank, None
    awaiting_imports.append((top_level, {}))
    return top_level, blank, main_module()


def add_plain_programs(sources: tuple[list, list], calling: tuple[str | None, bool, int]) -> list[int]:
    """Adds the sources that need no isolation. It leaves placeholders for the others, and returns their indices."""
    (texts, filenames), (entry, star, steps) = sources, calling
    start = run_script if entry is None else call_with_inputs if star else call_with_input
    blank = {"__name__": "__main__", "__doc__": None} if entry is None else module("__program__").__dict__
    blank.update(granted)
    added, others = [], []
    for source, filename in zip(texts, filenames, strict=True):
        try:
            if type(source) is not str:
                target = None
            elif entry is None:
                target = plain_script(source, filename, blank)
            else:
                target = plain_entry(source, filename, blank, entry, steps)
        except Exception:
            target = None
        if target is None:
            others.append(len(added))
        added.append((start, target))
    programs.extend(added)
    return others


def keep_places(count: int, _: None) -> None:
    programs.extend([(do_nothing, None)] * count)


def place_program(number: int, was_added: bool) -> None:
    """Moves the program that was just added to the given index. If adding it failed, a placeholder goes there."""
    programs[number] = programs.pop() if was_added else (do_nothing, None)


def receive_bundle(bundle: tuple, _: None) -> None:
    setup["bundle"], setup["made"] = bundle, []
    resume_bundle(None, None)


def resume_bundle(failure: str | None, _: None) -> None:
    """Continues unpacking a bundle. If a step has failed, its result becomes an Absent, which raises when used."""
    (steps, lenient, exported), made, unpacking = setup["bundle"], setup["made"], load_module("_unpacking")
    if failure is not None:
        made.append(unpacking.Absent(failure))
        if modules_running:
            abandon_imports(failure, None)
    unpacking.unpack(steps, lenient, made)
    bundled.extend([made[step] for step in exported])
    del setup["bundle"], setup["made"]


def failed_step(_: None, __: None) -> int:
    return len(setup["made"])


def take_programs(stdin: tuple[str | None, bool], unfinished_mark: int | None) -> tuple:
    taken, (text, inputs_bring_stdin) = programs[:], stdin
    if unfinished_mark is not None:
        finishing = bundled[unfinished_mark], load_module("_unpacking").finish_input
        taken = [(run_after_finishing, program + finishing) for program in taken]
    if text is not None or inputs_bring_stdin:
        taken = [(run_with_stdin, (*program, text, number)) for number, program in enumerate(taken)]
    programs.clear()
    setup.clear()
    setup_printed.clear()
    return tuple(taken)


def image_programs(_: None, __: None) -> tuple:
    return frozen_programs()


def discard_printed(_: None, __: None) -> None:
    take_output()


def randomness_so_far() -> tuple:
    """Returns the random module's state. It must run no user code, though a top level may have replaced anything."""
    random = modules.get("random")
    names = random.__dict__ if type(random) is module else {}
    shared, streams = names.get("_shared"), names.get("_streams")
    is_plain = type(type(shared)) is type and type(class_lookup(type(shared), "_state_")) is member_descriptor
    return getattr(shared, "_state_", None) if is_plain else None, streams if type(streams) is int else 0


def numpy_randomness_so_far() -> tuple[int, bytes]:
    """Likewise for numpy.random. Only importing it changes nothing here."""
    generators = modules.get("numpy.random._bit_generators")
    names = generators.__dict__ if type(generators) is module else {}
    count, state = names.get("_unseeded"), names.get("_shared_state")
    has_begun = type(state) is bytearray and any(state[32:])  # after its header
    return count if type(count) is int else 1, bytes(state) if has_begun else b""


def watch_effects(_: None, __: None) -> None:
    setup["randomness"], setup["NumPy's randomness"] = randomness_so_far(), numpy_randomness_so_far()


def note_effects(_: None, __: None) -> None:
    before, after = setup["randomness"], randomness_so_far()
    if before[0] is not after[0] or before[1] != after[1] or setup["NumPy's randomness"] != numpy_randomness_so_far():
        setup["used seed"] = True
    if printed := take_output():
        setup_printed.extend(printed)


def noted_effects(_: None, __: None) -> tuple[tuple, bool]:
    return tuple(setup_printed), "used seed" in setup


def preload_waiting(_: None, __: None) -> None:
    while awaiting_imports:
        preload_imports(*awaiting_imports[-1])
        awaiting_imports.pop()


def take_awaited(_: None, __: None) -> tuple[list, list]:
    """Describes what preload_waiting() would load, for another session to load instead.

    It returns the import statements, and the strings of each piece of code that may use regular expressions.
    """
    statements, strings = {}, []
    for top_level, _ in awaiting_imports:
        codes, uses_patterns = [top_level], False
        for outer in codes:
            codes += [constant for constant in outer.co_consts if type(constant) is code]
            for statement in code_imports(outer):
                statements[statement] = None
                uses_patterns = uses_patterns or statement[1] == "re"
        for outer in codes if uses_patterns else ():
            strings.append([constant for constant in outer.co_consts if type(constant) in (str, bytes)])
    awaiting_imports.clear()
    return list(statements), strings


def preload_each_pattern(strings: list[list], _: None) -> None:
    for constants in strings:
        preload_patterns(constants, {})


def abandon_imports(why: str | None, _: None) -> bool:
    """Drops the half-loaded modules, and returns whether there were any. If `why` is given, they are not retried."""
    abandoned = modules_running[:]
    modules_running.clear()
    if recordings:
        recordings.clear()
        take_output()
    for name in abandoned:
        modules.pop(name, None)
        if why is not None:
            failed_imports[name] = Unsupported(f"importing {name} ({why})")
    if not abandoned:
        awaiting_imports.clear()
    return bool(abandoned)


def refuse_import(name: str) -> None:
    raise Unsupported(f"importing {name} again, or after so many others that the source does not name")


def close_imports(_: None, __: None) -> None:
    runtime_namespace["ask_host"] = refuse_import


def prepare_embedding(source: tuple[str, str], names: list[str]) -> tuple:
    for name in ("_embedding", *names):
        load_module(name)
    embedding, top_level = modules["_embedding"], compile_text(*source, SOURCE_MODULE, False)
    make_function(top_level, embedding.namespace)()
    preload_imports(top_level, embedding.namespace)
    runtime_namespace["ask_host"] = embedding.explain_absence
    return embedding.programs


def describe_failure(failure: BaseException, _: None) -> str:
    return payload(str(failure))
