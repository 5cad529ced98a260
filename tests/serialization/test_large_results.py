"""No result exhausts the host, or keeps it from printing what happened."""

import traceback

import pytest

from pysnek._runtime.scheduling import worker
from pysnek._runtime.transfers import device_results

DOUBLED = "x = [1]\nfor _ in range(60): x = [x, x]\n"


@pytest.mark.parametrize("start", ["", "import time; time.sleep(1e-6)\n"], ids=["plain", "waiting"])
def test_max_result(run, start):
    ends = ["'a' * n", "print('a' * n)", "raise KeyError('a' * n)"]
    results = run([start + end for end in ends], [{"n": 10}, {"n": 50_000}], max_result=10_000)
    assert [type(result.error) for result in results][1::2] == [MemoryError] * 3
    assert "max_result" in str(results[1].error) and results[3].stdout == ""
    assert (results[0].value, results[2].stdout, type(results[4].error)) == ("a" * 10, "a" * 10 + "\n", KeyError)
    assert results.rerun(1, max_result=None).value == "a" * 50_000


def test_results_together_leave_the_host_room(run, monkeypatch):
    monkeypatch.setattr(worker, "_MAX_RESULT_WORDS", 1 << 18)
    monkeypatch.setattr(device_results, "_OUTBOX_WORDS", 1 << 17)
    results = run(lambda n: "a" * n, [500_000] * 40 + [20])
    assert 20 < len(results.errors) < 40 and results[-1].value == "a" * 20
    assert not run(lambda n: "a" * n, [500_000] * 40, max_result=None).errors


def test_heavy_sharing_can_be_printed(run):
    ends = ["x", "raise KeyError(x)", "raise ValueError(1) from ValueError(x)", "raise OSError(1, x, x)", "10**10000"]
    ends += ["raise ValueError(*['a' * 10**6] * 10**5)", "e = ValueError()\ne.__notes__ = [x]\nraise e"]
    ends += ["e = ValueError()\nfor _ in range(60): e = ExceptionGroup('', [e, e])\nraise e"]
    results = run([DOUBLED + end for end in ends])
    shares = (value := results[0].value)[0] is value[1]
    assert shares and isinstance(results[1].error, KeyError)
    assert max(len(repr(result)) for result in results) < 300
    assert max(len("".join(traceback.format_exception(error))) for error in results.errors.values()) < 2000


@pytest.mark.parametrize(
    "raised",
    [
        "GeneratorExit",
        "BaseException(1)",
        "BaseExceptionGroup('', [KeyboardInterrupt()])",
        "type('Q', (SystemExit,), {})(2)",
    ],
)
def test_whatever_a_task_raises_can_be_caught(run, raised):
    with pytest.raises(BaseException) as caught:
        run(f"raise {raised}").values()
    assert isinstance(caught.value, Exception) and type(caught.value).__name__ in raised
