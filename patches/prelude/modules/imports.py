"""Modules and imports.

Sources come from the host. A task that needs a missing module ends there, and the host loads the module and starts the
job again. In a job whose tasks can wait, the host instead adds the module to the image, and the task continues.
"""

modules = {}
# These modules are being loaded. After an error that cannot be caught, it lists those left half loaded.
modules_running = []
failed_imports = {}  # For each module that failed to load ahead of time, this has the exception that it raised.
DEEPEST_PRELOADED = 50

# Packages often import these modules for a few functions that tasks seldom call, so they get placeholders.
SYSTEM_MODULES = {*"bz2 lzma marshal multiprocessing pdb pydoc selectors socket subprocess zipimport".split()}
# These stand in for code that CPython has in C. When one raises, the core closes the generators that it was reading.
C_STAND_INS = {*"_csv _files _functools _operator _pickle _streams array io itertools math struct sys".split()}
# Its functions are hidden, like the prelude's: tracebacks leave them out, and the core tries its own operators first.
HIDDEN_PACKAGE = "numpy._core."
# The C module's Decimal leaves these names free for subclasses, so the pure-Python one must not use them either.
PRIVATE_IN_DECIMAL = """_check_nans _cmp _compare_check_nans _divide _exp _fill_logical _fix _fix_nan _int _is_special
_iseven _isinfinity _isinteger _islogical _isnan _ln_exp_bound _log10_exp_bound _pick_rounding_function _power_exact
_power_modulo _rescale _round _sign"""


@extend(module)
class _:
    def __init__(self, name: str, doc: str | None = None) -> None:
        self.__dict__.update({"__name__": name, "__doc__": doc, "__package__": None})
        self.__dict__["__loader__"] = self.__dict__["__spec__"] = None

    def __getattr__(self, name: str, /) -> object:
        attributes = self.__dict__
        if "__getattr__" in attributes:
            try:
                return attributes["__getattr__"](name)
            except AttributeError:
                refuse_if_lacking(self, name)
                raise
        refuse_if_lacking(self, name)
        label = f" '{attributes['__name__']}'" if "__name__" in attributes else ""
        raise AttributeError(f"module{label} has no attribute '{name}'")

    def __dir__(self, /) -> list[str]:
        return self.__dict__.get("__dir__", self.__dict__.keys)()

    def __repr__(self, /) -> str:
        name, file = self.__dict__.get("__name__", "?"), self.__dict__.get("__file__")
        origin = f" from {file!r}" if file else " (built-in)" if modules.get(name) is self else ""
        return f"<module {name!r}{origin}>"


def module_over(name: str, namespace: dict) -> module:
    made = new_object(module)
    made.__dict__ = namespace
    namespace.setdefault("__name__", name)
    return made


def with_underscores(source: str, names: list[str]) -> str:
    """Adds an underscore to each of these names, wherever it is a whole word."""
    for name in names:
        pieces = source.split(name)
        for index in range(1, len(pieces)):
            is_part = ("_" + pieces[index - 1][-1:]).isidentifier() or ("_" + pieces[index][:1]).isidentifier()
            pieces[index] = pieces[index] if is_part else "_" + pieces[index]
        source = name.join(pieces)
    return source


def hide_functions(outer: code) -> None:
    for constant in outer.co_consts:
        if type(constant) is code:
            hide_code(constant)
            hide_functions(constant)


def run_module(name: str, source: str, filename: str, is_package: bool) -> module:
    if name == "_pydecimal":
        source = with_underscores(source, PRIVATE_IN_DECIMAL.split())
    code = compile_text(source, filename, SOURCE_MODULE, False)
    if name.startswith(HIDDEN_PACKAGE):
        hide_functions(code)
    modules[name] = made = module(name)
    made.__file__, made.__package__ = filename, name if is_package else name.rpartition(".")[0]
    if name.partition(".")[0] in C_STAND_INS:
        made._stands_in_for_c = True
    if is_package:
        made.__path__ = [filename.rpartition("/")[0]]
    if "__spec__" in source and not name.startswith("importlib"):
        made.__spec__ = load_module("importlib.util")._describe(made)
    modules_running.append(name)
    try:
        top_level = make_function(code, made.__dict__)
        run_recorded(name, top_level) if recordings else top_level()
    except BaseException:
        modules.pop(name, None)
        raise
    finally:
        modules_running.pop()
    mark_lacking_attributes(name, made.__dict__)
    if made.__dict__.get("re", MISSING) is modules.get("re") and hasattr(made.re, "_compile_module_ahead"):
        made.re._compile_module_ahead(code.co_consts, made.__dict__)
    if (name == "collections.abc" or name == "numbers") and hasattr(modules.get("abc"), "_precompute"):
        modules["abc"]._precompute(made.__dict__)
    return modules[name]


def fetch_source(name: str) -> tuple | str | bool | None:
    """Asks the host for a module, and returns (source, filename, is_package).

    It returns None if there is no such module, True if the module is now in the image, or a str that says why the
    module cannot be loaded.
    """
    # The host would take such a name as a request for an environment variable: see environment.py.
    if name.startswith(VARIABLE_REQUEST):
        return None
    found = ask_host(name)
    if type(found) is tuple and found[3:]:
        outside_modules.add(name.partition(".")[0])
        if found[3]:
            installed_files.add(found[1])
        check_import(name)
        return found[:3]
    return found


def run_again(made: module) -> None:
    """Runs a module's source in a second copy of it. The host gives sources only while modules load."""
    if not modules_running or type(found := fetch_source(payload(made.__name__))) is not tuple:
        raise Unsupported(f"running the module {made.__name__!r} again with importlib")
    made.__file__ = found[1]
    make_function(compile_text(found[0], found[1], SOURCE_MODULE, False), made.__dict__)()


def load_by_finder(name: str, parent: module | None) -> module | None:
    for finder in system.meta_path:
        if (spec := finder.find_spec(name, getattr(parent, "__path__", None), None)) is not None:
            modules[name] = made = load_module("importlib.util").module_from_spec(spec)
            spec.loader.exec_module(made)
            return modules[name]
    return None


def load_module(name: str) -> module:
    name = payload(name)  # A subclass of str could override its methods to get past the checks in guards.py.
    if outside_modules:
        check_import(name)
    if name in import_effects:
        perform_effect(replay_import, name)
    if (known := modules.get(name)) is not None:
        return known
    parent_name, _, last = name.rpartition(".")
    parent = load_module(parent_name) if parent_name else None
    if name in modules:
        return modules[name]
    if name in native_modules:
        return modules.setdefault(name, module_over(name, native_modules[name]))
    if system is not None and system.meta_path and (loaded := load_by_finder(name, parent)) is not None:
        return loaded
    if parent is not None and is_lacking_submodule(name) and not modules_running:
        raise Unsupported(f"the module {name}")
    if name in failed_imports:
        raise failed_imports[name]
    if parent is not None and not hasattr(parent, "__path__"):
        raise ModuleNotFoundError(f"No module named '{name}'; '{parent_name}' is not a package", name=name)
    found = fetch_source(name)
    if found is True:
        return added_module(name, parent)
    if found is None:
        raise ModuleNotFoundError(f"No module named '{name}'", name=name)
    if type(found) is str:
        raise ModuleNotFoundError(found, name=name)
    loaded = run_module(name, *found)
    if parent is not None:
        setattr(parent, last, loaded)
    return loaded


def added_module(name: str, parent: module | None) -> module:
    """Imports a module that the host has just added to the image.

    The task's own copy of `modules` may still lack it.
    """
    if (loaded := image_entry(modules, name)) is None:
        check_import(name)
        if name in import_effects:
            replay_import(name)
        raise image_entry(failed_imports, name) or ModuleNotFoundError(f"No module named '{name}'", name=name)
    if name not in modules:
        modules[name] = loaded
    if parent is not None and not has_member(parent, last := name.rpartition(".")[2]):
        setattr(parent, last, loaded)
    return load_module(name)


def absolute_name(name: str, importer: dict, level: int) -> str:
    parts = (importer.get("__package__") or "").rsplit(".", level - 1)
    if not parts[0]:
        raise ImportError("attempted relative import with no known parent package")
    if len(parts) < level:
        raise ImportError("attempted relative import beyond top-level package")
    return f"{parts[0]}.{name}" if name else parts[0]


def load_submodules(package: module, names: Iterable) -> None:
    for name in names:
        if name == "*":
            load_submodules(package, () if star_names(package) else getattr(package, "__all__", ()))
        elif not has_member(package, name):
            try:
                load_module(f"{package.__name__}.{name}")
            except ModuleNotFoundError as missing:
                if missing.name != f"{package.__name__}.{name}":
                    raise
        elif (full_name := f"{package.__name__}.{name}") in import_effects:
            perform_effect(replay_import, full_name)


def import_module(name: str, importer: dict = None, names: tuple = None, level: int = 0) -> module:
    names_in_use = importer.get("__builtins__", builtins_namespace) if importer else builtins_namespace
    if names_in_use is not builtins_namespace:
        names_in_use = names_in_use.__dict__ if isinstance(names_in_use, module) else names_in_use
        if "__import__" not in names_in_use:
            raise ImportError("__import__ not found")
    if (replacement := names_in_use["__import__"]) is not original_import:
        return replacement(name, importer, None, names, level)
    return import_named(name, importer, names, level)


def import_named(name: str, importer: dict, names: tuple | None, level: int) -> module:
    # The modules of patches/ import the core's private modules while they load. Programs may not import them.
    if not modules_running and not level and (name == "_runtime" or name in native_modules):
        raise ModuleNotFoundError(f"No module named '{name}'", name=name)
    if modules_running and not level and name.partition(".")[0] in SYSTEM_MODULES:
        return load_module("_absent").placeholder(name if names else name.partition(".")[0])
    loaded = load_module(absolute_name(name, importer, level) if level else name)
    if not names:
        return modules[name.partition(".")[0]] if "." in name else loaded
    if "__path__" in getattr(loaded, "__dict__", ()):
        load_submodules(loaded, names)
    return loaded


def __import__(name: str, globals: dict = None, locals: dict = None, fromlist: tuple = (), level: int = 0) -> module:
    if not isinstance(name, str):
        raise TypeError("module name must be a string")
    if level < 0 or not (name or level):
        raise ValueError("level must be >= 0" if level else "Empty module name")
    if level and not isinstance(globals, dict):
        raise TypeError("globals must be a dict")
    return import_named(name, globals, fromlist, level)


def import_from(source: module, name: str) -> object:
    # This function itself is the marker for a missing attribute, because MISSING is a value that modules import.
    found = getattr(source, name, import_from)
    if found is import_from:
        found = modules.get(f"{source.__name__}.{name}", import_from)
    if found is import_from:
        place = getattr(source, "__file__", "unknown location")
        raise ImportError(f"cannot import name '{name}' from '{source.__name__}' ({place})", name=source.__name__)
    return found


def star_names(source: module) -> str | None:
    """For a stand-in module, returns the names that `import *` takes from the real one. Otherwise returns None."""
    name = getattr(source, "__name__", None)
    return STAR_NAMES.get(name) if type(name) is str and modules.get(name) is source else None


def import_star(source: module, namespace: Mapping) -> None:
    if (real_names := star_names(source)) is not None:
        for name in real_names.split():
            # A module that is loading may have defined its own version of a name that the stand-in lacks.
            if not modules_running or has_member(source, name):
                namespace[name] = attribute_or_absent(source, name)
        return
    names = getattr(source, "__all__", None)
    for name in [name for name in source.__dict__ if name[0] != "_"] if names is None else names:
        namespace[name] = getattr(source, name)


def preload_module(name: str, _: object = None) -> module | None:
    """Loads a module ahead of time, for tasks to import.

    If that fails, a task gets the exception when it imports it.
    """
    if name.count(".") > DEEPEST_PRELOADED:
        return None
    if is_lacking_submodule(name):
        preload_module(name.rpartition(".")[0])
        return None
    begin_recording()
    try:
        return load_module(name)
    except BaseException as failure:
        if is_refused(name):
            return None
        parent = name.rpartition(".")[0]
        if parent and parent not in modules:
            preload_module(parent)
        failed_imports[name] = failure
        return None
    finally:
        end_recording()


def preload_statements(statements: tuple, importer: dict | None) -> None:
    for level, name, names in statements:
        if level and not (importer and importer.get("__package__")):
            continue
        loaded = preload_module(name := absolute_name(name, importer, level) if level else name)
        for member in names if names and hasattr(loaded, "__path__") else ():
            if member != "*" and not has_member(loaded, member):
                preload_module(f"{name}.{member}")


def preload_patterns(constants: tuple, namespace: dict) -> None:
    if "re" in modules and hasattr(modules["re"], "_compile_ahead"):
        modules["re"]._compile_ahead(constants, namespace)


def preload_imports(outer: code, importer: dict) -> None:
    """Loads, ahead of time, every module that an import statement in this code names."""
    preload_statements(code_imports(outer), importer)
    preload_patterns(outer.co_consts, importer)
    for constant in outer.co_consts:
        if type(constant) is code:
            preload_imports(constant, importer)


modules["builtins"] = module_over("builtins", builtins_namespace)
