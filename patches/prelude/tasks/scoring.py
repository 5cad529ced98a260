"""How a task runs one test of one program, for pysnek.score(). See pysnek/_api/scoring/."""

judged_errors = [AssertionError, StepLimitExceeded, MemoryError, OutputLimitExceeded, Unsupported]


def run_test(runner: tuple, test: tuple) -> list | None:
    """Returns the program's answers, for the host to compare with the expected ones.

    `probe` is the number of the script that asks for them: an entry, which is called, or a test's assertions.
    """
    (scripts, mark, finish), (max_steps, number, given) = runner, test
    begin_measured(max_steps)
    probe, text, arguments, keywords = finish(given[1]) if given[0] is mark else given
    if probe is None:
        standard_input.feed(text)
        run_script(scripts[number][1], None)
        return None
    top_level, namespace, main = scripts[number][1]
    namespace = namespace.copy()
    namespace["__name__"] = "__program__"
    if main is not None:
        modules["__program__"] = module_over("__program__", namespace)
    make_function(top_level, namespace)()
    probing = make_function(scripts[probe][1][0], namespace)
    if arguments is not None:
        return [probing()(*arguments, **keywords) if keywords else probing()(*arguments)]
    answers = []
    namespace["__answer__"] = lambda value, is_last: answers.append(as_answer(value, is_last))
    probing()
    return answers


def as_answer(value: object, is_last: bool) -> object:
    """Keeps a value as it is now, since later calls may change it. A view of a dict cannot travel, and equals a set."""
    if type(value) is type({}.keys()) or type(value) is type({}.items()):
        return set(value)
    if is_last or value is None or type(value) in (int, str, float, bool):
        return value
    return load_module("copy").deepcopy(value)


def test_runner(unfinished_mark: int | None, _: None) -> tuple:
    """Gives the one program of an image for scoring. It runs the scripts that have been the image's programs so far."""
    if unfinished_mark is None:
        return ((run_test, (frozen_programs(), MISSING, None)),)
    return ((run_test, (frozen_programs(), bundled[unfinished_mark], load_module("_unpacking").finish_input)),)
