"""backend="ray" joins a cluster that is running, and never starts one. Ray is mocked, so nothing starts here either."""

from unittest import mock

import pytest

import pysnek

ray = pytest.importorskip("ray")


@pytest.fixture
def init(monkeypatch):
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    monkeypatch.setattr(ray, "is_initialized", lambda: False)
    monkeypatch.setattr(ray, "init", mock.Mock(side_effect=ConnectionError("no instance is running")))
    return ray.init


def test_without_a_cluster_the_call_says_how_to_get_one(init):
    with pytest.raises(pysnek.BackendError, match=r"call ray.init\(\) first.*no instance is running"):
        pysnek.run_many(abs, [1], backend="ray")
    init.assert_called_once_with(address="auto")


def test_the_address_that_would_start_a_cluster_is_refused(init, monkeypatch):
    monkeypatch.setenv("RAY_ADDRESS", "local")
    with pytest.raises(pysnek.BackendError, match="RAY_ADDRESS is 'local'"):
        pysnek.run_many(abs, [1], backend="ray")
    init.assert_not_called()
