"""What re, json and array promise beyond CPython's answers, which tests/conformance/scripts/library/ checks."""

import json
import re
from array import array

import pytest

import pysnek

ADDRESS = r"(?P<user>[\w.+-]+)@(?P<host>[\w-]+(?:\.[\w-]+)+)"


def search_constant(text):
    return re.search(ADDRESS, text, re.IGNORECASE)["host"]


def search_computed(text):
    return re.search(ADDRESS + text[:0] + "(?#)", text, re.IGNORECASE)["host"]


def match(pair):
    return bool(re.match(*pair))


RULES = [("address", ADDRESS)]


def search_by_rules(text):
    for _, pattern in RULES:
        return re.search(pattern, text)[2]


@pytest.mark.parametrize("search", [search_constant, search_by_rules])
def test_a_constant_pattern_is_compiled_before_the_tasks(backend, search):
    constant, computed = (pysnek.run_many(task, ["me@a.org"], backend=backend)[0] for task in (search, search_computed))
    assert constant.value == computed.value == "a.org"
    assert constant.steps < computed.steps / 3


@pytest.mark.parametrize("pattern", [r"(a+)+b", r"(?:a|a)*?b", r"(?:){4000000000}", r"(?=(a*)*\1b)"])
def test_an_endless_match_ends_at_max_steps(pattern, backend):
    endless, other = pysnek.run_many(match, [(pattern, "a" * 60), ("a", "a")], backend=backend, max_steps=200_000)
    assert isinstance(endless.error, pysnek.StepLimitExceeded)
    assert other.value is True


def test_deep_json_raises_recursion_error(backend):
    [result] = pysnek.run_many(lambda depth: json.loads("[" * depth), [100_000], backend=backend)
    assert isinstance(result.error, RecursionError)


def test_patterns_and_arrays_travel_both_ways(backend):
    values = [re.compile(ADDRESS, re.ASCII), array("h", [1, -2]), array("d")]
    assert [result.value for result in pysnek.run_many(lambda value: value, values, backend=backend)] == values
