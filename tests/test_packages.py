"""Installed pure-Python packages run unchanged, and give the host's answers."""

import random

import chess
import more_itertools
from sortedcontainers import SortedDict, SortedList, SortedSet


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
