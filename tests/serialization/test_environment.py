"""A function reads the caller's environment variables. Sources do not, and no image holds one."""

import dataclasses
import os
import secrets
import time
from os import environ

import pytest

import pysnek
from pysnek import _core
from pysnek._runtime.backends import local


@pytest.fixture
def secret(monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", value := secrets.token_hex())
    monkeypatch.setenv("SHOP_EMPTY", "")
    monkeypatch.setenv("SHOP_TEXT", "é=\udcff")
    return value


def read(name):
    return os.environ.get(name)


@dataclasses.dataclass
class Settings:
    token: str = dataclasses.field(default_factory=lambda: os.environ["SHOP_TOKEN"])


@pytest.mark.parametrize(
    "function",
    [
        read,
        os.getenv,
        lambda name: (name in environ, os.environb.get(os.fsencode(name))),
        lambda name: os.path.expandvars(f"${name}"),
        lambda _: (dict(os.environ), len(os.environ), Settings().token),
    ],
)
def test_a_function_reads_variables(agrees, secret, function):
    agrees(function, ["SHOP_TOKEN", "SHOP_EMPTY", "SHOP_TEXT", "SHOP", "SHOP_TOKEN2", "", "SHOP_TEXT=é"])


def test_a_task_changes_only_its_own(run, secret):
    def change(name):
        os.environ["ADDED"] = os.environ.pop(name)
        return name in os.environ, name in list(os.environ), os.getenv("ADDED")

    assert run(change, ["SHOP_TOKEN"] * 2).values() == [(False, False, secret)] * 2
    assert type(run(lambda name: os.environ[name], ["ADDED"])[0].error) is KeyError


def test_no_image_holds_a_variable(run, secret, monkeypatch):
    results = run(read, ["SHOP_TOKEN"])
    assert results.values() == [secret]
    assert secret.encode() not in bytes(_core.image_memory(results._programs.image.handle))
    monkeypatch.setenv("SHOP_TOKEN", "changed")
    monkeypatch.setattr("pysnek._image.programs._Builder", None)
    assert run(read, ["SHOP_TOKEN"]).values() == ["changed"]


def test_tasks_that_wait_read_them_too(run, secret):
    assert run(read, ["SHOP_TOKEN"], host={"unused": abs}).values() == [secret]


def remember():
    global TOKEN
    TOKEN = os.environ["SHOP_TOKEN"]


def test_an_initializer_reads_them_as_they_are_now(backend, monkeypatch):
    for value in ("first", "second"):
        monkeypatch.setenv("SHOP_TOKEN", value)
        with pysnek.Pool(initializer=remember, backend=backend) as pool:
            assert pool.map(lambda _: TOKEN, [0]) == [value]


def test_env_replaces_them(run, secret):
    assert run(read, ["SHOP_TOKEN"]).values() == [secret]
    assert run(read, ["SHOP_TOKEN"], env={}).values() == [None]
    assert run(lambda _: dict(os.environ), [0], env={"A": "b"}).values() == [{"A": "b"}]


def test_sources_and_their_lists_see_only_env(run, secret):
    source = "import os\nAT_TOP = os.getenv('SHOP_TOKEN')\ndef f(name): return AT_TOP or os.getenv(name)"
    assert run(source, ["SHOP_TOKEN"], entry="f").values() == [None]
    assert run([read, source], ["SHOP_TOKEN"], entry="f").values() == [None, None]


def define_and_call(text):
    names = {"os": os}
    exec(compile(f"def f(): return {text}", "solution.py", "exec"), names)
    return names["f"]()


@pytest.mark.parametrize("evaluate", [lambda text: eval(text, {"os": os}), define_and_call])
def test_evaluated_code_sees_only_env(run, secret, evaluate):
    texts = ["os.getenv('SHOP_TOKEN')", "dict(os.environ)", "os.path.expandvars('$SHOP_TOKEN')"]
    values = run(lambda text: (read("SHOP_TOKEN"), evaluate(text), read("SHOP_TOKEN")), texts).values()
    assert values == [(secret, hidden, secret) for hidden in (None, {}, "$SHOP_TOKEN")]
    assert run(evaluate, texts[:1], env={"SHOP_TOKEN": "given"}).values() == ["given"]
    assert type(run(evaluate, ["__import__('$SHOP_TOKEN')"])[0].error) is ModuleNotFoundError


def test_evaluated_code_cannot_read_them_through_a_package_in_any_folder(run, secret, write_module, tmp_path):
    (tmp_path / "settings_kit-1.0.dist-info").mkdir()
    (tmp_path / "settings_kit-1.0.dist-info" / "RECORD").write_text("settings_kit/__init__.py,,\n")
    kit = write_module("settings_kit.__init__", "import os\ndef setting(name): return os.getenv(name)")
    values = run(lambda text: (kit.setting("SHOP_TOKEN"), eval(text, {"kit": kit})), ["kit.setting('SHOP_TOKEN')"])
    assert values.values() == [(secret, None)]


def test_another_machine_is_sent_only_what_the_tasks_read(secret, monkeypatch):
    backend, sent = pysnek._runtime.backends.choose_backend("cpu"), []
    run = backend.run
    monkeypatch.setattr(backend, "is_remote", True)
    monkeypatch.setattr(backend, "run", lambda spec: sent.append(spec.variables.entries) or run(spec))
    assert pysnek.run_many(read, ["SHOP_TOKEN", "UNSET"], backend="cpu").values() == [secret, None]
    assert sorted(sent[-1].split(b"\0")) == [b"", b"SHOP_TOKEN=" + secret.encode(), b"UNSET"]
    assert pysnek.run_many(read, ["SHOP_EMPTY"], backend="cpu").values() == [""]
    assert sent[-2:] == [b"", b"SHOP_EMPTY=\0"]


@pytest.mark.parametrize("turns", [5, 20, 40, 80])
@pytest.mark.parametrize("name", ["SHOP_TOKEN", "SHOP_UNSET"])
def test_reading_takes_the_same_steps_if_another_task_begins_to_wait_meanwhile(secret, monkeypatch, name, turns):
    def task(sleeps):
        if not sleeps:
            return os.environ.get(name)
        for _ in range(turns):
            pass
        time.sleep(0.001)

    cpu = local.cpu_backend()
    monkeypatch.setattr(cpu.machine, "_fixed_warps", 2)
    monkeypatch.setattr(cpu.tuning, "single_steps", True)
    beside, alone = (pysnek.run_many(task, inputs, backend="cpu", jit=False)[0] for inputs in ([False, True], [False]))
    assert (beside.value, beside.steps) == (os.environ.get(name), alone.steps)
