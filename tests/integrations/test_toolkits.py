"""The build's choice of a CUDA toolkit, among pretend ones, and what it says when none will do."""

import pytest

from buildtools import device, gpu_setup, toolkits
from buildtools.compilation import BuildError
from pysnek._cli import doctor


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Makes the nvcc of a place, which is "path", "home" or "packages". It can describe itself, but not compile."""
    monkeypatch.setenv("PATH", f"{tmp_path}/path/bin")
    monkeypatch.setenv("CUDA_HOME", f"{tmp_path}/home")
    monkeypatch.delenv("PYSNEK_CUDA_ARCHS", raising=False)
    monkeypatch.setattr(device, "FOLDER", tmp_path / "build")
    for module in toolkits, gpu_setup:
        monkeypatch.setattr(module, "packaged_nvcc", lambda: tmp_path / "packages/bin/nvcc")
        monkeypatch.setattr(module, "driver_major_version", lambda: 13)

    def make(place, version, *architectures):
        (nvcc := tmp_path / place / "bin" / "nvcc").parent.mkdir(parents=True)
        codes = " ".join(f"sm_{number}" for number in architectures)
        answers = f"-V) echo release {version} ;; --list*) echo {codes} ;; *) echo unsupported GNU version; exit 1"
        nvcc.write_text(f"#!/bin/sh\ncase $1 in {answers} ;; esac")
        nvcc.chmod(0o755)
        return nvcc

    return make


def test_the_toolkit_that_serves_the_most_cards_is_chosen(install):
    install("path", "11.8", 75, 80, 90)
    older, newer = install("home", "12.4", 61, 75, 80, 86, 90), install("packages", "13.0", 75, 80, 90, 120)
    assert [toolkits.find_toolkit(cards).nvcc for cards in ([90], [61, 90], [90, 120])] == [older, older, newer]
    assert list(map(toolkits.Toolkit.of(older).architecture_for, [61, 75, 89, 90, 120])) == [None, 75, 86, 90, None]


@pytest.mark.parametrize(
    ("version", "card", "reason"),
    [
        ("11.8", 90, "needs 12"),
        ("14.0", 90, "driver"),
        ("12.4", 120, "sm_120"),
        ("12.4", 61, "too old"),
        ("", 90, "work"),
    ],
)
def test_an_unsuitable_toolkit_is_refused_with_the_reason(install, version, card, reason):
    install("path", version, 61, 90)
    with pytest.raises(BuildError, match=reason):
        toolkits.find_toolkit([card])


def test_doctor_explains_a_failed_build(install, tmp_path, monkeypatch, capsys):
    install("path", "11.8", 90), install("packages", "13.0", 90)
    monkeypatch.setenv("PYSNEK_CUDA_ARCHS", "90")
    monkeypatch.setattr(gpu_setup, "_PACKAGE", tmp_path)
    gpu_setup.set_up_gpu()
    assert "only on the CPU" in capsys.readouterr().err
    monkeypatch.setattr(doctor, "_BUILD_PROBLEM", tmp_path / device.PROBLEM_FILE)
    doctor._gpu_code()
    assert "unsupported GNU version" in capsys.readouterr().out
