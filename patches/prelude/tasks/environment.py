"""The caller's environment variables.

The caller's functions may read them, but code run by exec() or eval() may not.
"""

evaluated_files = {"<string>"}  # the filenames of code that was compiled from a string


def is_library_file(filename: str) -> bool:
    os = modules["os"]
    folders = os.__file__.rpartition("/os/")[0] + "/", os.path.__file__.rpartition("/")[0] + "/"
    return filename in installed_files or filename.startswith(folders)


def may_read_variables() -> bool:
    """Whether the running code may read the variables. Library code may if the code that called it may."""
    depth = 0
    while (found := frame_at(depth)) is not None:
        running, depth = found[0].__code__, depth + 1
        if running.co_filename in evaluated_files:
            return False
        if not is_library_file(running.co_filename):
            return True
        if running.co_name == "_run_subtask":
            raise Unsupported("reading os.environ in a subtask that is a library's function; wrap it in your own")
    return True


def caller_variable(name: str) -> bytes | None:
    """Returns the value of one of the caller's variables, or None. See pysnek/_base/environment.py.

    The empty name gives the names of all the variables, separated by "=".
    """
    if type(name) is not str or "=" in name or "\0" in name:
        return None
    found = job_variable(name.encode("utf-8", "surrogateescape"))
    if found is None or not may_read_variables():
        return None
    if found is False:
        found = ask_host(VARIABLE_REQUEST + name)
    return found if type(found) is bytes else None
