"""How a task begins and ends. A program is a pair: one of these functions, and its first argument."""


def run_script(script: code, variables: dict | None) -> object:
    namespace = {"__name__": "__main__", "__doc__": None}
    if variables is not None:
        namespace.update(variables)
    return make_function(script, namespace)()


def prepare_script(source: str, filename: str) -> tuple:
    script = compile_text(source, filename, 0, False)
    preload_imports(script, {})
    return run_script, script


def describe_failure(failure: BaseException, _: object) -> str:
    return payload(str(failure))
