"""Installed pure-Python packages run unchanged, and give the host's answers."""

import random
import sys

import pytest

chess, more_itertools, containers = map(pytest.importorskip, ("chess", "more_itertools", "sortedcontainers"))
SortedDict, SortedList, SortedSet = containers.SortedDict, containers.SortedList, containers.SortedSet


def running_medians(seed):
    numbers = random.Random(seed)
    window, counts, medians = SortedList(), SortedDict(), []
    for _ in range(2500):
        window.add(number := numbers.randrange(1000))
        counts[number] = counts.get(number, 0) + 1
        if numbers.random() < 0.1:
            window.remove(window[numbers.randrange(len(window))])
        medians += window[len(window) // 2 : len(window) // 2 + 1]
    evens = SortedSet(counts.irange(100, 200)) & SortedSet(range(0, 1000, 2))
    return medians[::100], counts.peekitem(), window.bisect_left(500), list(evens), repr(evens[:3])


def regrouped(seed):
    numbers = random.Random(seed)
    items = [numbers.randrange(6) for _ in range(40)]
    ahead = more_itertools.peekable(items)
    return (
        list(more_itertools.chunked(items, 7)),
        list(more_itertools.windowed(items, 3, step=5)),
        list(more_itertools.unique_everseen(items)),
        list(more_itertools.run_length.encode(items)),
        list(more_itertools.distinct_permutations(items[:5])),
        list(more_itertools.set_partitions(range(5), 1 + seed % 4)),
        list(more_itertools.split_when(items, lambda left, right: right < left)),
        list(more_itertools.collapse([items[:2], [[items[2:4]], "text"]])),
        list(more_itertools.factor(360 + seed)),
        more_itertools.nth_combination(range(12), 4, seed),
        (ahead.peek(), ahead[3], more_itertools.minmax(ahead)),
    )


def random_game(seed):
    choices, board, played = random.Random(seed), chess.Board(), []
    while len(played) < 30 and not board.is_game_over():
        move = choices.choice(list(board.legal_moves))
        played.append(board.san(move))
        board.push_san(played[-1])
    return played, board.fen(), board.legal_moves.count(), board.result(), str(chess.Board(board.fen()).mirror())


def test_sortedcontainers(agrees):
    agrees(running_medians, range(4))


def test_more_itertools(agrees):
    agrees(regrouped, range(8))


def test_chess(agrees):
    agrees(random_game, range(4))


def test_package_that_imports_system_modules(run, write_module):
    source = """
        import multiprocessing.pool
        from subprocess import CalledProcessError, Popen

        class Child(Popen):
            pass

        def double(n):
            try:
                return 2 // n * 2
            except CalledProcessError:
                return None
    """
    write_module("mostly_pure", source, load=False)
    uses = ["double(1)", "double(0)", "Child('x')", "multiprocessing.pool.Pool()"]
    results = run([f"from mostly_pure import *\n{use}" for use in uses], imports=["mostly_pure"])
    assert results[0].value == 4 and type(results[1].error) is ZeroDivisionError
    assert [repr(result.error) for result in results[2:]] == [
        "Unsupported('subprocess.Popen')",
        "Unsupported('multiprocessing.pool.Pool')",
    ]


def test_everyday_modules_import(run):
    names = """argparse calendar configparser copy difflib doctest graphlib gzip hmac html.parser importlib.util
        ipaddress logging numbers pathlib pickle platform pprint queue secrets shlex timeit tomllib typing unittest.mock
        urllib.parse uuid zipfile zlib""".split()
    assert {names[index]: error for index, error in run([f"import {name}" for name in names]).errors.items()} == {}


def install(folder, monkeypatch, name, files):
    site = folder / "site-packages"
    metadata = {f"../{name}-1.5.dist-info/METADATA": f"Name: {name}\nVersion: 1.5\n", "../secret.txt": "hidden"}
    for path, text in (files | metadata).items():
        (site / name).mkdir(parents=True, exist_ok=True)
        (site / name / path).parent.mkdir(exist_ok=True)
        (site / name / path).write_text(text)
    monkeypatch.syspath_prepend(site)
    return site / name


def test_a_package_has_its_version_spec_and_source(run, tmp_path, monkeypatch):
    source = "from importlib.metadata import version\n"
    source += "facts = version('described'), __spec__.parent, '\\N{CYRILLIC CAPITAL LETTER ZHE}'"
    install(tmp_path, monkeypatch, "described", {"__init__.py": source, "__init__.abi3.so": ""})
    assert run("import described\ndescribed.facts", imports=["described"]).values() == [("1.5", "described", "\u0416")]


def test_a_package_reads_its_own_data_and_no_other(run, tmp_path, monkeypatch):
    folder = install(tmp_path, monkeypatch, "with_data", {"__init__.py": "", "words/a.txt": "one"})
    (folder / "link.txt").symlink_to(folder.parent / "secret.txt")
    outcomes = {
        "open(here + '/words/a.txt').read()": "one",
        "pkgutil.get_data('with_data', 'words/a.txt')": b"one",
        "[each.read_text() for each in (importlib.resources.files('with_data') / 'words').iterdir()]": ["one"],
        "open(here + '/words/a.txt', 'w')": PermissionError,
        "open(here + '/link.txt')": FileNotFoundError,
        "open(here + '/../secret.txt')": FileNotFoundError,
    }
    start = "import importlib.resources, pkgutil, with_data\nhere = with_data.__path__[0]\n"
    results = run([start + use for use in outcomes], imports=["with_data"])
    assert [result.value if result.ok else type(result.error) for result in results] == list(outcomes.values())
    refused = run([f"open({str(folder / 'words/a.txt')!r})", "import with_data.__data__"])
    assert [type(result.error).__name__ for result in refused] == ["Unsupported", "ModuleNotFoundError"]


def test_entropy_follows_the_seed(run):
    first, again, other = (run("import uuid\nuuid.uuid4().hex", [{}, {}], seed=seed).values() for seed in (1, 1, 2))
    assert first == again and len({*first, *other}) == 4


def test_sleep_costs_steps_however_it_is_asked_for(run):
    error = run("import time\ntime.ask_for(time.REASON_SLEEP, 10**18)", timeout=20)[0].error
    assert type(error).__name__ == "StepLimitExceeded"


def rare_names(character):
    import unicodedata

    return (name := unicodedata.name(character, None)), name and unicodedata.lookup(name)


def test_names_of_rare_characters(agrees):
    agrees(rare_names, list("\u0416\u4e2d\ud55c\U0001f600\u256d\0"))


def tokens_of(text):
    import io
    import tokenize

    return [(tokenize.tok_name[each[0]], *each[1:4]) for each in tokenize.generate_tokens(io.StringIO(text).readline)]


F_STRINGS = [
    "f'' f'a' F'{a}' rf'\\N{b}\\d' # done\n",
    "print(f'a{b!r:>{width}.{digits}}c{{d}}{e=}', f\"{x:=5}{y:}{(z:=1)}\")\n",
    "if a:\n    f'{ {1: 2}[1] } {f\"{inner:.2f}\" + 'same'} \\N{DASH} \\' {{{b}}}'\n",
    "text = f'''one\n{two\n}'three\n''' + rest\nnext\n",
]


def test_tokenize_splits_f_strings_as_the_host_does(agrees):
    agrees(tokens_of, F_STRINGS if sys.version_info >= (3, 12) else F_STRINGS[:2])


def test_tokenize(agrees):
    agrees(tokens_of, ["x**2 + 1.5e3j", "if a:  # why\n\n    b = (r'c',\n '''d\ne''')\nf\n", ""])
