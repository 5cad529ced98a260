"""What a task asks of the host, and how subtasks and a group's commands begin and end."""

granted = {}  # These are the host functions that tasks may call, by name.
file_system = []  # This holds the module _files if tasks have any files, and is otherwise empty.
STANDARD_STREAMS = {"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}
commands = []  # This holds the command that the host compiled last.


def unwrap_answer(answer: object) -> object:
    """Unwraps an answer from the host, or raises the error in it. See TaggedAnswer in pysnek/_serialize/answers.py."""
    if type(answer) is not slice or answer.start != ANSWER_MARK:
        return answer
    if answer.stop == "steps":
        return load_module("_unpacking").finish_input(answer.step)
    if answer.stop == "raise":
        raise unwrap_answer(answer.step)
    name, base_name, arguments = answer.step
    base = runtime_namespace.get(base_name, Exception)
    raise (base if name == base.__name__ else type(name, (base,), {}))(*arguments)


@body
def read_clock(is_time_of_day: bool) -> int:
    """Reads the clock in a top level that runs on the host.

    It first makes an empty request. That tells the host not to cache the image, whose contents now depend on the time.
    """
    ask_for(REASON_SLEEP, 0)
    return read_clock(is_time_of_day, True)


def call_host(key: object, *arguments: object) -> object:
    return unwrap_answer(ask_for(REASON_CALL, (key, arguments)))


def host_function(number: int, name: str) -> Callable:
    def call(*arguments: object, **keywords: object) -> object:
        answer = ask_for(REASON_CALL, ("keywords", (number, arguments, keywords)) if keywords else (number, arguments))
        return unwrap_answer(answer) if type(answer) is slice else answer

    return derive_builtin(call, name, "builtins", False)


def receive_grants(grants: tuple, is_group: bool) -> None:
    names, variables, mount_points, reads_stream, writes_stream = grants
    granted.update({name: host_function(number, name) for number, name in enumerate(names)})
    if variables:
        load_module("os").environ.update(variables)
    if mount_points or is_group:
        file_system.append(load_module("_files"))
        file_system[0].mount(mount_points)
    if reads_stream or writes_stream:
        load_module("_streams").connect(reads_stream, writes_stream)
    if is_group:
        modules["__main__"] = module("__main__")


def package_holding(path: object) -> module | None:
    """Returns the imported package whose folder contains the path, or None. The host checks that it is installed."""
    path = path.__fspath__() if hasattr(path, "__fspath__") else path
    for name in path.split("/") if type(path) is str else ():
        if name in outside_modules and type(package := modules.get(name)) is module:
            if (folders := package.__dict__.get("__path__")) and (path + "/").startswith(folders[0] + "/"):
                return package
    return None


def is_in_empty_folder(path: object) -> bool:
    """A source string has no files of its own, so it is known that none lies beside it."""
    path, running = path.__fspath__() if hasattr(path, "__fspath__") else path, outermost_code()
    if running is None or not running.co_filename.startswith("<program ") or type(path) is not str:
        return False
    return not path.startswith("/") and path.strip("./") != "" and ".." not in path.split("/")


def files(caller: str, path: object = None, only_looks: bool = False) -> module:
    if file_system:
        # The program may be about to use a file that it dropped without closing, which must be flushed first.
        finalize_soon()
        return file_system[0]
    if package_holding(path) is None and not (only_looks and is_in_empty_folder(path)):
        raise Unsupported(f"{caller}(), unless mounts= grants a folder")
    return load_module("_files")


def open(file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
    name = file.__fspath__() if hasattr(file, "__fspath__") else file
    if type(name) is str and name in STANDARD_STREAMS:
        file = STANDARD_STREAMS[name]
    # A script may try a file before it falls back on its standard input. Any other program needs the file.
    only_tries = mode in ("r", "rb", "rt") and standard_input._is_given
    system = load_module("_descriptors") if type(file) is int else files("open", file, only_tries)
    return system.open(file, mode, *arguments, **keywords)


def exit_hooks() -> dict:
    """Returns a dict of the functions to call when this task or command ends. Subtasks do not inherit them."""
    known = kept(KEPT_EXIT_HOOKS)
    return kept(KEPT_EXIT_HOOKS, {}) if known is None else known


def run_exit_hooks() -> None:
    for hook in list(kept(KEPT_EXIT_HOOKS).values()):
        hook()


def take_subtask_output() -> list[str | tuple[str]] | None:
    return take_output() if is_on_lane() else None


def start_subtask(context: bytes, call: bytes) -> bytes:
    shared = adopt_message(context, [])
    return shared[0](shared, call)


def start_command(command: tuple, given: object) -> object:
    namespace = kept(KEPT_NAMESPACE)
    if namespace is None:
        namespace = kept(KEPT_NAMESPACE, {"__name__": "__main__", "__doc__": None, **granted})
    try:
        return command[0](command[1], namespace, given)
    except SystemExit as stop:
        if stop.code is not None and stop.code != 0:
            raise
        return None
    finally:
        if kept(KEPT_EXIT_HOOKS):
            run_exit_hooks()


def run_compiled(compiled: tuple[code, bool, bool], namespace: dict, _: object) -> object:
    top_level, imports, shows = compiled
    # Code can reach `__main__` only by importing something, so a command without imports need not update it.
    if imports:
        modules["__main__"].__dict__ = namespace
    return show_run(top_level, namespace) if shows else make_function(top_level, namespace)()


def show_run(top_level: code, namespace: dict) -> str:
    try:
        if (value := make_function(top_level, namespace)()) is not None:
            namespace["_"] = value
            write_output(repr(value) + "\n")
    except BaseException as error:
        write_output(f"{type_name(error)}: {error}\n" if str(error) else type_name(error) + "\n")
    pieces = take_output() or ()
    for piece in pieces:
        if type(piece) is tuple:  # Standard error stays with the result.
            write_output(piece)
    return "".join([piece for piece in pieces if type(piece) is str])


def compile_for_command(source: tuple[str, str], how: tuple[int, bool]) -> tuple[code, bool, bool]:
    return compile_text(*source, how[0], False), "import" in source[0], how[1]


def check_command(source: tuple[str, str], how: tuple[int, bool]) -> None:
    compile_for_command(source, how)


def compile_command(source: tuple[str, str], how: tuple[int, bool]) -> None:
    compiled = compile_for_command(source, how)
    awaiting_imports.append((compiled[0], {}))
    commands[:] = [(run_compiled, compiled)]


def run_given_command(_: None, namespace: dict, given: tuple) -> object:
    return run_compiled(compile_for_command(*given), namespace, None)


def run_own_source(mode: int, namespace: dict, text: str) -> object:
    source = text.lstrip(" \t") if mode == SOURCE_EXPRESSION else text, "<string>"
    return run_compiled(compile_for_command(source, (mode, False)), namespace, None)


def compile_call(name: str, star: bool) -> None:
    hide_code(look_up := compile_text(name, "<call>", SOURCE_EXPRESSION, False))
    commands[:] = [(run_named_call, (look_up, star))]


def run_named_call(calling: tuple[code, bool], namespace: dict, given: object) -> object:
    target = make_function(calling[0], namespace)()
    arguments = unwrap_answer(given) if calling[1] else (unwrap_answer(given),)
    # exec() and eval() take their globals from the calling frame, and here that is not the program's.
    if (target is builtins_namespace["exec"] or target is builtins_namespace["eval"]) and len(arguments) == 1:
        return target(arguments[0], namespace)
    return target(*arguments)


def run_binding(_: None, namespace: dict, binding: tuple) -> None:
    namespace[binding[0]] = load_module("numpy._core.memory").bound_array(*binding[1])


def begin_bundle(_: None, __: None) -> None:
    """Lifts the import rules while a bundle is unpacked, since it may need modules that programs may not import."""
    bundled.clear()
    setup["import rules"] = import_rules.copy()
    import_rules.clear()


def end_bundle(_: None, __: None) -> None:
    import_rules.update(setup.pop("import rules"))


# The commands that need no compiling. The host finds them by name, as it does start_subtask() and start_command().
given_command = run_given_command, None
own_script_command = run_own_source, SOURCE_SCRIPT
own_expression_command = run_own_source, SOURCE_EXPRESSION
binding_command = run_binding, None
