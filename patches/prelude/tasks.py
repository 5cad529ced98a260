"""How a task begins and ends, and the functions through which the host prepares an image. Those take two arguments.

A program is a pair: a function that is given a task's input, and the argument that comes before the input.
"""

programs = []


def call_with_input(target: Callable, argument: object) -> object:
    return target(argument)


def call_with_inputs(target: Callable, arguments: Iterable) -> object:
    return target(*arguments)


def run_script(script: code, variables: dict | None) -> object:
    namespace = {"__name__": "__main__", "__doc__": None}
    if variables is not None:
        namespace.update(variables)
    try:
        return make_function(script, namespace)()
    except SystemExit as stop:
        if stop.code is not None and stop.code != 0:
            raise
    return None


def do_nothing(target: None, argument: object) -> None:
    pass


def prepare_script(source: str, filename: str) -> tuple:
    script = compile_text(source, filename, 1, False)
    preload_imports(script, {})
    return run_script, script


def add_script(source: str, filename: str) -> None:
    programs.append(prepare_script(source, filename))


def add_function(target: Callable, star: bool) -> None:
    programs.append((call_with_inputs if star else call_with_input, target))


def add_entry(text: tuple[str, str], calling: tuple[str, bool]) -> None:
    """Runs the top level of (source, filename), and makes a program of (the entry's name, star)."""
    top_level, (entry, star) = compile_text(*text, 0, False), calling
    modules["__program__"] = program = module("__program__")
    make_function(top_level, program.__dict__)()
    preload_imports(top_level, {})
    if entry not in program.__dict__:
        raise NameError(f"the program defines no {entry!r}, which is its entry")
    add_function(program.__dict__[entry], star)


def add_failed_program(_: None, __: None) -> None:
    programs.append((do_nothing, None))


def take_programs(_: None, __: None) -> tuple:
    taken = tuple(programs)
    programs.clear()
    return taken


def image_programs(_: None, __: None) -> tuple:
    return frozen_programs()


def take_printed(_: None, __: None) -> str:
    return "".join(take_output() or ())


def describe_failure(failure: BaseException, _: None) -> str:
    return payload(str(failure))
