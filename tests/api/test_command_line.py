"""The pysnek command: run, map, compare and doctor."""

import csv
import json
import os
import re
import signal
import subprocess
import sys

import pytest
from oracle import ROOT

from pysnek._cli import main

FUNCTIONS = """
import os, random, sys
from helper import RATE
print("loading")

def total(row):
    print("working")
    return RATE * int(row["count"]) // int(row["share"])

def tidy(row):
    return {"name": row["name"].upper(), "tags": [1, None], "ratio": float("nan")}

def varied(row):
    return {"n": [1, 2.5, "x", None][int(row["count"]) % 4]}

def square(n):
    return n * n + random.random()

def differs(n):
    return n == 3 and os.path.exists(__file__)
"""
TABLE = 'name,count,share\nZoë,10,2\nAl,3,0\n"Li, B",8,4\n'
TOTALS = 'name,count,share,result\nZoë,10,2,15\n"Li, B",8,4,6\n'


@pytest.fixture
def command(backend, tmp_path, monkeypatch, capfd):
    """Gives the status, the output and the errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    for name, text in {"f.py": FUNCTIONS, "helper.py": "RATE = 3", "in.csv": TABLE}.items():
        (tmp_path / name).write_text(text, "utf-8")

    def call(line, **files):
        for name, content in files.items():
            (tmp_path / name.replace("_", ".")).write_bytes(content if isinstance(content, bytes) else content.encode())
        try:
            status = main([*line.split(), *["--backend", backend] * (line != "doctor")])
        except SystemExit as stop:
            status = stop.code
        return status, *capfd.readouterr()

    yield call
    sys.modules.pop("helper", None)


def test_run(command):
    script = "from pysnek import device\nprint(__name__, device.index())\n6 // (device.index() - 1)"
    status, out, err = command("run s.py -n 3 --values", s_py=script)
    assert (status, out) == (1, "__main__ 0\n-6\n__main__ 1\n__main__ 2\n6\n")
    assert "task 1: ZeroDivisionError" in err and "line 3" in err and "1 of 3 tasks failed" in err
    assert command("run s.py", s_py="print(1); raise SystemExit(3)") == (3, "1\n", "")
    draws = [command("run s.py -n 9 --seed 1", s_py="import random; print(random.random())") for _ in range(2)]
    assert draws[0] == draws[1] and len(set(draws[0][1].split())) == 9
    status, _, err = command("run s.py", s_py="x = (")
    assert status == 1 and "SyntaxError" in err and "Traceback" not in err


def test_map_reports_a_failed_row_and_keeps_the_rest(command):
    status, out, err = command("map f.py:total in.csv")
    assert (status, out) == (1, TOTALS)
    assert "in.csv, line 3 (row 2): ZeroDivisionError" in err and "f.py, line 8" in err and "1 of 3 rows failed" in err
    status, out, err = command("map f.py:square --column n x.jsonl --seed 1", x_jsonl='{"n": 2}\n\n{oops\n[]\n{"n": 3}')
    assert (status, [int(json.loads(line)["result"]) for line in out.splitlines()]) == (1, [4, 9])
    assert "line 3 (row 2): it is not valid JSON" in err and "line 4 (row 3): it has no column 'n'" in err
    status, out, err = command("map f.py:total x.csv", x_csv=TABLE.replace("3,0", "3"))
    assert (status, out) == (1, TOTALS) and "2 fields" in err


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("\ufeff" + TABLE.replace("\n", "\r\n"), ""),
        (TABLE.replace("\n", "\r"), ""),
        (TABLE.replace("\n", ",,\n") + ",,,,\n\n", ""),
        (TABLE.replace("count,", " count , "), ""),
        (TABLE.replace(",", ";").replace("; B", ", B"), "--delimiter ';'"),
        (TABLE.encode("cp1252"), "--encoding"),
        ("Sales,,\n" + TABLE, "--skip 1"),
    ],
)
def test_files_as_people_save_them(content, options, command):
    if options:
        status, out, err = command("map f.py:total x.csv", x_csv=content)
        assert (status, out) == (2, "") and options in err
    remedy = options.replace("'", "").replace("--encoding", "--encoding cp1252")
    assert command(f"map f.py:total x.csv {remedy}", x_csv=content)[1] == TOTALS


def test_text_stays_text(command):
    rows = 'name\n=a1\n@a\n-5\n"a\rb"\n+cmd\n'
    out = command("map f.py:tidy x.csv -o out.csv", x_csv=rows)
    with open("out.csv", newline="") as file:
        assert [row["name"] for row in csv.DictReader(file)] == ["'=A1", "'@A", "-5", "A\rB", "'+CMD"], out
    first = command("map f.py:tidy x.csv --to jsonl")[1].splitlines()[0]
    assert json.loads(first) == {"name": "=A1", "tags": [1, None], "ratio": None}


def test_parquet(command):
    parquet = pytest.importorskip("pyarrow.parquet")
    assert command("map f.py:total in.csv -o out.parquet")[0] == 1
    assert parquet.read_table("out.parquet")["result"].to_pylist() == [15, 6]
    assert command("map f.py:tidy out.parquet")[1].count('"name"') == 2
    status, _, err = command("map f.py:varied x.csv -o out.parquet", x_csv="count\n3\n0\n1\n2\n")
    assert status == 1 and "line 5" in err
    assert parquet.read_table("out.parquet")["n"].to_pylist() == [None, 1, 2.5]
    assert "as Parquet" in command("map f.py:tidy x.parquet", x_parquet=TABLE)[2]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run nowhere.py", "nowhere.py"),
        ("run f.py -n -1", "negative"),
        ("map f.py in.csv", "file.py:function"),
        ("map f.py:absent in.csv -o helper.py --to csv", "absent"),
        ("map f.py:total nowhere.csv", "No such file"),
        ("map f.py:total helper.py", "--format"),
        ("map f.py:total in.csv -o in.csv", "is the input too"),
        ("map f.py:total in.csv -o nowhere/out.csv", "cannot write"),
        ("map f.py:total in.csv --column nope", "'count'"),
        ("map f.py:total in.csv --encoding nope", "nope"),
        ("map in.csv:total in.csv", "Error"),
        ("compare f.py:absent", "absent"),
    ],
)
def test_mistakes(line, cause, command, tmp_path):
    status, out, err = command(line)
    assert (status, out) == (2, "") and cause in err and "Traceback" not in err
    assert ((tmp_path / "in.csv").read_text("utf-8"), (tmp_path / "helper.py").read_text()) == (TABLE, "RATE = 3")


def test_compare(command):
    status, out, _ = command("compare f.py:square -n 50")
    assert status == 0 and "All 50 answers match" in out and "CPython: " in out and "pysnek: " in out
    assert command("compare f.py:total in.csv")[0] == 0
    status, out, _ = command("compare f.py:differs -n 5")
    assert status == 1 and "task 3, input 3: pysnek gave" in out


def test_doctor(command):
    status, out, _ = command("doctor")
    assert status == 0 and "ok      cpu backend" in out and "cuda backend" in out
    assert all("install" in line or "backend=" in line for line in out.splitlines() if line.startswith("missing"))


@pytest.mark.parametrize("status", [130, 141])
def test_a_stream_is_answered_as_it_comes_and_ends_quietly(status, backend, tmp_path):
    (tmp_path / "f.py").write_text("def twice(n): return 2 * n")
    line = [sys.executable, "-m", "pysnek", "map", f"{tmp_path}/f.py:twice", "--format", "jsonl", "--backend", backend]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(line, cwd=ROOT, **pipes) as child:
        os.write(child.stdin.fileno(), b"21\n")
        assert json.loads(child.stdout.readline()) == {"input": 21, "result": 42}
        if status == 130:
            child.send_signal(signal.SIGINT)
        else:
            child.stdout.close()
            os.write(child.stdin.fileno(), b"1\n")
        assert (child.wait(60), child.stderr.read()) == (status, b"")


GRANTED = """
import os
def look(row): return open("/data/helper.py").read() + os.environ["A"] + os.environ["B"]
if __name__ == "__main__":
    print(look(None), file=open("/out/seen", "w"))
"""


def test_folders_and_variables_are_granted(command, monkeypatch, tmp_path):
    monkeypatch.setenv("B", "b")
    grants = "--mount /data=. --mount /out=.:rw --env A==a --env B"
    assert command(f"map job.py:look x.csv {grants}", job_py=GRANTED, x_csv="n\n1\n")[1] == "n,result\n1,RATE = 3=ab\n"
    assert command(f"run job.py {grants}")[0] == 0 and (tmp_path / "seen").read_text() == "RATE = 3=ab\n"


@pytest.mark.parametrize(
    "grant", ["--mount data=.", "--mount /data", "--mount /data=nowhere", "--env NOT_SET", "--env ="]
)
def test_a_wrong_grant_is_a_usage_error(command, grant):
    status, _, errors = command(f"run f.py {grant}")
    assert status == 2 and f"argument {grant.split()[0]}" in errors


@pytest.mark.parametrize(
    "code, flags, named",
    [
        ("sum(1 for _ in iter(int, 1))", "--max-steps 9999", "steps (--max-steps)"),
        ("print('a' * 99)", "--max-stdout 9", "(--max-stdout)"),
        ("[0] * 9999", "--max-result 2000", "raise --max-result"),
        ("[0] * 999_999", "--max-heap 99999", "--max-heap limits"),
        ("open('f.py')", "", "unless --mount grants"),
        ("__import__('socket').socket()", "", "no network"),
        ("1", "--max-heap 1", "--max-heap must be at least 1024, not 1"),
        ("1", "--threads 0", "--threads must be at least 1, not 0"),
        ("1", "--timeout -1", "--timeout must be a number of seconds, not"),
    ],
)
@pytest.mark.parametrize("line", ["run job.py", "map job.py:f in.csv"])
def test_messages_name_flags(command, line, code, flags, named):
    status, _, errors = command(f"{line} {flags}", job_py=f"def f(row): return {code}\n__name__ == '__main__' and f(0)")
    assert status and named in errors and not re.search(r"max_|\b(mounts|host)=|None", errors)


def test_a_users_message_is_left_as_it_is(command):
    assert "max_steps=3 (max_heap)" in command("run job.py", job_py="raise ValueError('max_steps=3 (max_heap)')")[2]
