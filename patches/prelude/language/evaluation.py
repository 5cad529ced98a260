"""compile(), eval(), exec() and locals().

Code from compile() can be run with any mapping of local names, so it takes that mapping as an argument.
"""

SOURCE_MODES = {"exec": SOURCE_MODULE, "eval": SOURCE_EXPRESSION, "single": SOURCE_INTERACTIVE}


def source_text(source: Any, caller: str, other_kind: str) -> str:
    if isinstance(source, str):
        return payload(source)
    if not isinstance(source, (bytes, bytearray, memoryview)):
        raise TypeError(f"{caller}() arg 1 must be a string, bytes or {other_kind} object")
    source = bytes(source)
    encoding = "utf-8"
    for line in source.split(b"\n", 2)[:2]:
        if not line.lstrip().startswith(b"#"):
            break
        declared = line.replace(b"coding=", b"coding:").partition(b"coding:")[2].replace(b";", b" ").split()
        if declared:
            encoding = declared[0].decode("latin-1")
            break
    try:
        return source.decode(encoding)
    except (UnicodeDecodeError, LookupError) as error:
        raise SyntaxError(f"(unicode error) {error}") from None


def compile(
    source: Any, filename: Any, mode: str, flags: int = 0, dont_inherit: bool = False, optimize: int = -1
) -> Any:
    if mode not in SOURCE_MODES:
        raise ValueError("compile() mode must be 'exec', 'eval' or 'single'")
    if flags or optimize > 0:
        raise Unsupported("compile() with flags or optimize")
    if not isinstance(filename, (str, bytes)):
        if special(filename, "__fspath__") is None:
            raise TypeError(f"expected str, bytes or os.PathLike object, not {type_name(filename)}")
        filename = filename.__fspath__()
    filename = filename.decode() if isinstance(filename, bytes) else payload(filename)
    if filename not in evaluated_files:
        evaluated_files.add(filename)
    return compile_text(source_text(source, "compile", "AST"), filename, SOURCE_MODES[mode], True)


class own_builtins:
    """The namespace for code whose globals have their own __builtins__."""

    def __init__(self, local_names: Any, global_names: dict) -> None:
        given = global_names["__builtins__"]
        self.scopes = local_names, global_names, given.__dict__ if isinstance(given, module) else given

    def __getitem__(self, name: str) -> Any:
        for scope in self.scopes:
            try:
                return scope[name]
            except KeyError:
                if name == "__annotations__":
                    raise
        raise NameError(f"name '{name}' is not defined")

    def __setitem__(self, name: str, value: Any) -> None:
        self.scopes[0][name] = value

    def __delitem__(self, name: str) -> None:
        del self.scopes[0][name]


def run_source(source: Any, mode: str, global_names: dict | None, local_names: Any, closure: tuple | None) -> Any:
    if global_names is None:
        global_names = caller_globals()
        if local_names is None:
            local_names = caller_locals()
    else:
        given = payload(global_names).setdefault("__builtins__", builtins_namespace)
        if local_names is None:
            local_names = global_names
        if given is not builtins_namespace and given is not modules["builtins"]:
            local_names = own_builtins(local_names, payload(global_names))
    table = payload(global_names)
    if type(source) is not code:
        text = source_text(source, mode, "code")
        if mode == "eval":
            text = text.lstrip(" \t")
        source = compile_text(text, "<string>", SOURCE_MODES[mode], local_names is not table)
    elif len(source.co_freevars) != len(closure or ()):
        if mode == "eval":
            raise TypeError("code object passed to eval() may not contain free variables")
        raise TypeError(f"code object requires a closure of exactly length {len(source.co_freevars)}")
    run = make_function(source, table, closure or ())
    return run(local_names) if code_local_names(source)[:1] == (".namespace",) else run()


def eval(source: Any, globals: dict | None = None, locals: Any = None, /) -> Any:
    if locals is not None and not hasattr(locals, "__getitem__"):
        raise TypeError("locals must be a mapping")
    if globals is not None and not isinstance(globals, dict):
        is_mapping = hasattr(globals, "__getitem__")
        raise TypeError(
            "globals must be a real dict; try eval(expr, {}, mapping)" if is_mapping else "globals must be a dict"
        )
    return run_source(source, "eval", globals, locals, None)


def exec(source: Any, globals: dict | None = None, locals: Any = None, /, *, closure: tuple | None = None) -> None:
    if globals is not None and not isinstance(globals, dict):
        raise TypeError(f"exec() globals must be a dict, not {type_name(globals)}")
    if locals is not None and not hasattr(locals, "__getitem__"):
        raise TypeError(f"locals must be a mapping or None, not {type_name(locals)}")
    run_source(source, "exec", globals, locals, closure)


def locals() -> Any:
    return caller_locals()


def display_value(value: Any) -> None:
    if value is not None:
        print(repr(value))
        builtins_namespace["_"] = value
