"""backend="ray", on a cluster of two nodes on this machine. The second has its GPU, if there is one."""

import functools
import os
import random
import signal
import sys
import time
from dataclasses import dataclass

import numpy as np
import pytest
from conftest import BACKENDS
from oracle import ROOT

import pysnek
from pysnek import device

ray = pytest.importorskip("ray")
on_cluster = functools.partial(pysnek.run_many, backend="ray", seed=7)
here = functools.partial(pysnek.run_many, backend="cpu", seed=7)


@dataclass
class Walk:
    steps: int
    end: float = 0.0


def walk(given):
    steps = given.steps if isinstance(given, Walk) else int(given)
    print("walking", steps)
    return Walk(device.index() // steps, sum(random.random() for _ in range(steps)))


def long_walk(steps):
    return sum(random.random() for _ in range(steps))


def outcomes(results):
    return [(repr(result), result.stdout, result.steps) for result in results]


@pytest.fixture(scope="module")
def cluster():
    from ray.cluster_utils import Cluster

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", os.pathsep.join([str(ROOT), os.environ.get("PYTHONPATH", "")]))
        # Ray must stay on the loopback. It would look for an outward route, and its dashboard's process asks the
        # clouds' metadata addresses where it is, even with usage statistics off.
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        patch.setattr("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False)
        patch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
        node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 300 << 20}
        made = Cluster(initialize_head=True, head_node_args=node | {"num_gpus": 0, "include_dashboard": False})
        try:
            made.add_node(**node, num_gpus=int("cuda" in BACKENDS))
            ray.init(address=made.address, _node_ip_address="127.0.0.1", log_to_driver=False)
            yield made
        finally:
            ray.shutdown()
            made.shutdown()


def workers_at_work(cluster):
    """Only this cluster's: the descendants of its nodes' raylets."""
    import psutil  # Ray brings its own.

    raylets = [node.all_processes["raylet"][0].process.pid for node in cluster.list_all_nodes()]
    try:
        children = [child for pid in raylets for child in psutil.Process(pid).children(recursive=True)]
        return [child.pid for child in children if "_run_shard" in " ".join(child.cmdline())]
    except psutil.NoSuchProcess:
        return []


def check_answers():
    for inputs in (range(50), np.arange(50), [Walk(n) for n in range(50)], []):
        for programs in (walk, [repr, walk]):
            assert outcomes(on_cluster(programs, inputs)) == outcomes(here(programs, inputs))
    results = on_cluster([walk, repr] * 5, range(10), pairwise=True)
    assert outcomes(results) == outcomes(here([walk, repr] * 5, range(10), pairwise=True))
    assert results.backend == "ray" and repr(results.rerun(4)) == repr(results[4])
    assert on_cluster(lambda name: __import__(name).__name__, ["colorsys"] * 9).values() == ["colorsys"] * 9
    assert isinstance(on_cluster("while True: pass", timeout=0.3, max_steps=None)[0].error, pysnek.Timeout)
    with pytest.raises(pysnek.BackendError, match="sleep"):
        on_cluster(time.sleep, [0.1])
    arrow = pytest.importorskip("pyarrow")
    words = arrow.array([None if n % 3 == 0 else "é" * n for n in range(50)])
    assert pysnek.apply(lambda word: word, words, backend="ray").equals(words)


def check_a_lost_worker(cluster):
    killed = []

    def kill_a_worker(done, total):
        if not killed and done < total and (found := workers_at_work(cluster)):
            os.kill(found[0], signal.SIGKILL)
            killed.append(done)

    inputs = [300_000 if "cuda" in BACKENDS else 600_000] * 16
    assert on_cluster(long_walk, inputs, progress=kill_a_worker).values() == here(long_walk, inputs).values()
    assert killed


def check_an_interrupted_job():
    """Its endless shards must free every worker, or the next job cannot run."""
    started = time.monotonic()

    def interrupt(done, total):
        if time.monotonic() - started > 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        on_cluster(["while True: pass"] * 8, max_steps=None, progress=interrupt)
    assert on_cluster(abs, [-1, -2], timeout=60).values() == [1, 2]


def test_results_equal_a_local_run_even_if_a_worker_is_killed(cluster):
    """One test, so that only one process starts a cluster."""
    assert len(ray.nodes()) == 2
    check_a_lost_worker(cluster)
    check_answers()
    check_an_interrupted_job()


def test_captured_generators_and_variables_are_as_in_a_local_run(cluster, monkeypatch):
    def draw(_):
        return generator.random(), os.environ.get("SHOP_RATE"), "SHOP_UNSET" in os.environ

    monkeypatch.setenv("SHOP_RATE", "0.9")
    generator = random.Random(1)
    values = on_cluster(draw, range(40)).values()
    generator.seed(1)
    assert values == here(draw, range(40)).values()
    assert len(set(values)) == 40 and values[0][1:] == ("0.9", False)


def test_standard_error_and_a_batch_that_is_cut_short(cluster, monkeypatch, capsys):
    monkeypatch.setattr("pysnek._api.pools.streams._BATCH_BYTES", 1 << 18)

    def make(n):
        if n == 90:
            print("late", file=sys.stderr)
        return n, bytes(50_000 * (n >= 30))

    with pysnek.Pool(backend="ray") as pool:
        assert [n for n, _ in pool.imap(make, range(100))] == list(range(100))
    assert capsys.readouterr().err.count("late\n") == 1
