"""pysnek map: no existing file is harmed, what passes through stays as it is, and odd inputs are not misread."""

import datetime
import decimal
import gzip
import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from test_command_line import TABLE, TOTALS, command  # noqa: F401

from pysnek._cli.compression import GzipMembers
from pysnek._cli.readers import Row
from pysnek._cli.writers import CsvWriter

EARLIER = "an,earlier\noutput,file\n"
JOB = """
def one(row): return 1
def same(row): return row
def value(row): return eval(row["code"])
def edited(row): return {**row, "n": None if row["n"] == 2 else row["n"], "kind": row["kind"].upper()}
"""


@pytest.fixture
def mapped(command):  # noqa: F811
    Path("job.py").write_text(JOB)
    return lambda line, **files: command(f"map job.py:{line}", **files)


@pytest.fixture
def start(mapped, backend):
    """Starts the command in a process of its own."""
    line = [sys.executable, "-m", "pysnek", "map", "--backend", backend]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return lambda rest, **keywords: subprocess.Popen(line + rest.split(), stderr=subprocess.PIPE, env=env, **keywords)


def outputs():
    return {path.name: path.read_text("utf-8") for path in Path().glob("out.*")}


@pytest.mark.parametrize(
    ("line", "rows", "status", "partial"),
    [
        ("one", "n,result\n1,2\n", 2, None),
        ("value", "n\n1\n2\n", 1, None),
        ("one", "n\n", 1, None),
        ("one", "", 1, None),
        ("one", 'n\n1\n2\n"open\n', 2, "n,result\n1,1\n2,1\n"),
    ],
)
def test_an_earlier_output_survives_a_failed_run(line, rows, status, partial, mapped):
    done = mapped(f"{line} x.csv -o out.csv", x_csv=rows, out_csv=EARLIER, out_csv_partial="older")
    kept = {} if partial is None else {"out.csv.partial2": partial}
    assert (done[0], outputs()) == (status, {"out.csv": EARLIER, "out.csv.partial": "older", **kept})
    assert all(name in done[2] for name in kept)


def test_columns_that_only_later_rows_have(mapped):
    rows = "code\n" + "dict(a=1)\n" * 300 + "dict(b=2)\n"
    assert mapped("value x.csv -o out.csv", x_csv=rows)[0] == 0
    assert (
        outputs() == {"out.csv": "a,b\n" + "1,\n" * 300 + ",2\n"} and mapped("value x.csv")[1] == outputs()["out.csv"]
    )


def test_parquet_that_is_broken_off(mapped, start):
    pa, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    assert mapped("one x.csv -o out.parquet", x_csv='n\n7\n"open')[0] == 2
    assert [path.name for path in Path().glob("out.*")] == ["out.parquet.partial"]
    assert parquet.read_table("out.parquet.partial").to_pylist() == [{"n": "7", "result": 1}]
    with start("job.py:value --format csv -o out.parquet", stdin=subprocess.PIPE) as child:
        for lines in (b"code\n6*7\n1/0\n", b"1/0\n"):
            os.write(child.stdin.fileno(), lines)
            child.stderr.readline()
        child.kill()
    assert pa.ipc.open_stream("out.parquet.partial.arrows").read_all()["result"].to_pylist() == [42]


def test_a_finished_run_replaces_the_target_of_a_link_and_keeps_its_mode(command):  # noqa: F811
    Path("out.real").write_text(EARLIER)
    Path("out.real").chmod(0o600)
    Path("out.csv").symlink_to("out.real")
    assert command("map f.py:total in.csv -o out.csv")[0] == 1
    assert outputs() == {"out.csv": TOTALS, "out.real": TOTALS}
    assert Path("out.csv").is_symlink() and Path("out.real").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("name", "role"), [("f.py", "the script"), ("helper.py", "a module"), ("in.csv", "the input")])
def test_what_the_command_reads_is_never_the_output(name, role, command):  # noqa: F811
    os.link(name, "alias.csv")
    before = Path(name).read_bytes()
    status, _, err = command("map f.py:total in.csv -o alias.csv")
    assert (status, Path("alias.csv").read_bytes()) == (2, before) and role in err


def test_the_standard_streams_may_be_the_same_file(start):
    with open("in.csv") as rows, open("in.csv", "a") as end:
        children = start("job.py:one --format csv -o in.csv", stdin=rows), start("job.py:one in.csv", stdout=end)
        assert [b"is the input too" in child.communicate()[1] for child in children] == [True, True]
    assert Path("in.csv").read_text("utf-8") == TABLE


def test_a_full_disk_leaves_whole_rows(start):
    Path("out.csv").write_text(EARLIER)
    Path("x.csv").write_text("n\n" + "12345\n" * 30_000)
    child = start(
        "job.py:one x.csv -o out.csv", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_001,) * 2)
    )
    assert b"too large" in child.communicate()[1] and child.returncode == 1
    assert outputs()["out.csv"] == EARLIER
    assert set(outputs()["out.csv.partial"].splitlines(keepends=True)) == {"n,result\n", "12345,1\n"}


@pytest.mark.parametrize(
    ("number", "suffix"), [(signal.SIGKILL, "csv"), (signal.SIGTERM, "jsonl"), (signal.SIGINT, "csv")]
)
def test_a_signal_leaves_the_finished_rows(number, suffix, start):
    Path(f"out.{suffix}").write_text(EARLIER)
    with start(f"job.py:value --format csv -o out.{suffix}", stdin=subprocess.PIPE) as child:
        # Once the second failure is reported, the batch of the first has been written.
        for lines in (b"code\n6*7\n1/0\n", b"1/0\n"):
            os.write(child.stdin.fileno(), lines)
            child.stderr.readline()
        child.send_signal(number)
        assert child.wait(60) in (-number, 128 + number)
    assert outputs()[f"out.{suffix}"] == EARLIER and "42" in outputs()[f"out.{suffix}.partial"]


@pytest.mark.parametrize("function", ["one", "same"])
def test_csv_cells_that_pass_through_keep_their_text(function, mapped):
    rows = "=sum ,@b\n+44 20, -1 kg\n=A1,007\n"
    out = mapped(f"{function} x.csv", x_csv=rows)[1]
    assert out.replace(",result", "").replace(",1\n", "\n") == rows.replace("=sum ", "=sum")
    assert mapped("same x.jsonl --to csv", x_jsonl='{"=a": "=1", "b": NaN}')[1] == "'=a,b\n'=1,\n"


def test_tsv_has_no_quoting(mapped):
    rows = 'a\tb\n"x\t5" disk\ny"\t""\n'
    assert mapped("same x.tsv", x_tsv=rows)[:2] == (0, rows)
    assert mapped("same x.tsv --to csv")[1] == 'a,b\n"""x","5"" disk"\n"y""",""""""\n'
    status, out, err = mapped("same x.csv --to tsv", x_csv='a\n"two\nlines"\nfine\n')
    assert (status, out) == (1, "a\nfine\n") and "line break" in err


def test_quotes_that_would_be_misread(mapped):
    status, out, err = mapped("same x.tsv", x_tsv='"a"\t"b"\n"1"\t"2"\n')
    assert (status, out) == (2, "") and "--format csv --delimiter tab" in err
    assert mapped("same x.tsv --format csv --delimiter tab")[1] == "a,b\n1,2\n"
    assert mapped("same x.csv", x_csv='"a", "b"\n"1", "2, 3"\n')[1] == 'a,b\n1,"2, 3"\n'


@pytest.mark.parametrize("other", ";|\t")
def test_a_header_with_two_delimiters(other, mapped):
    status, out, err = mapped("same x.csv", x_csv=f"Item{other}Price, net\ntea{other}1,5\n")
    assert (status, out) == (2, "") and "--delimiter" in err
    chosen = other.replace("\t", "tab")
    assert mapped(f"same x.csv --delimiter {chosen}")[1] == 'Item,"Price, net"\ntea,"1,5"\n'
    assert mapped("same x.csv --delimiter ,")[0] == 0
    assert mapped("same x.csv", x_csv=f'"a{other}b",c\n"1{other}2",3\n')[0] == 0


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("x.json", '[{"a": 1}, {"a": 2}]', [{"a": 1}, {"a": 2}]),
        ("x.json", "[1, 2]\n", [1, 2]),
        ("x.json", "[]", []),
        ("x.json", '{"a": 1}\n{"a": 2}', [{"a": 1}, {"a": 2}]),
        ("x.json", "[1]\n[2]", [[1], [2]]),
        ("x.jsonl", '[{"a": 1},\n{"a": 2}\n]', [{"a": 1}, {"a": 2}]),
        ("x.jsonl", '[{"a": 1}, {"a": 2}]', "--format json"),
        ("x.json", '[\n{"a": 1},\n{"a": }]', "line 3"),
        ("x.json", '// saved\n[{"a": 1}]', "--skip 1"),
        ("x.json", '[{"a": 1}]\nthe end', "line 2"),
        ("x.json", '{"rows": [\n{"a": 1}\n]}', "object of several lines"),
    ],
)
def test_json_arrays(name, text, expected, mapped):
    status, out, err = mapped(f"same {name}", **{name: text})
    if isinstance(expected, str):
        assert (status, out) == (2, "") and expected in err
    else:
        assert (status, [row.get("result", row) for row in map(json.loads, out.splitlines())]) == (0, expected)


@pytest.mark.parametrize("function", ["one", "same", "edited"])
def test_parquet_columns_that_pass_through_keep_their_types(function, mapped):
    pa, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    columns = {
        "n": pa.array([1, 2, None], pa.int8()),
        "kind": pa.array(["a", "B", "a"]).dictionary_encode(),
        "large": pa.array([2**64 - 1, 0, 1], pa.uint64()),
        "ratio": pa.array([0.1, float("inf"), None], pa.float32()),
        "at": pa.array([1, 10**18 + 1, None], pa.timestamp("ns", "UTC")),
        "day": pa.array([datetime.date(2024, 2, 29)] * 3),
        "price": pa.array([decimal.Decimal("1.50")] * 3, pa.decimal128(12, 2)),
        "pairs": pa.array([[("k", 1)], [], None], pa.map_(pa.string(), pa.int16())),
        "nested": pa.array([{"a": [1]}] * 3, pa.struct({"a": pa.list_(pa.int32())})),
        "nothing": pa.nulls(3, pa.large_string()),
    }
    table = pa.concat_tables([pa.table(columns)] * 40).replace_schema_metadata({"origin": "test"})
    parquet.write_table(table.cast(table.schema.set(2, table.field(2).with_nullable(False))), "x.parquet")
    status, _, err = mapped(f"{function} x.parquet -o out.parquet")
    assert (status, err) == (0, "")
    given, written = parquet.read_table("x.parquet"), parquet.read_table("out.parquet").select(list(columns))
    if function == "edited":
        assert (written["n"].type, written["n"][:3].to_pylist()) == (pa.int8(), [1, None, None])
        assert written["kind"][:3].to_pylist() == ["A", "B", "A"]
        given, written = given.drop_columns(["n", "kind"]), written.drop_columns(["n", "kind"])
    else:
        assert written.schema.metadata == {b"origin": b"test"}
    assert written.schema == given.schema and written.to_pylist() == given.to_pylist()


def test_dates_beyond_pythons_years_pass_through(mapped):
    pa, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    days = pa.array([2932897, 0, None, 2**31 - 1], pa.date32())
    table = pa.table({"day": days, "at": pa.array([0, 253402300800000, None, 0], pa.timestamp("ms", "UTC"))})
    parquet.write_table(table, "x.parquet")
    assert mapped("one x.parquet -o out.csv")[0] == 0
    assert outputs()["out.csv"].splitlines()[1:3] == [
        "10000-01-01,1970-01-01T00:00:00+00:00,1",
        "1970-01-01,10000-01-01T00:00:00.000+00:00,1",
    ]
    assert mapped("one x.parquet -o out.parquet")[0] == 0
    assert parquet.read_table("out.parquet").select(["day", "at"]).equals(table)
    status, _, err = mapped("one x.parquet --column day -o out.parquet")
    assert status == 1 and "row 1: its 'day' is beyond" in err and "2 of 4 rows failed" in err


def test_a_time_that_passes_to_text_keeps_its_nanoseconds(mapped):
    pa, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    parquet.write_table(pa.table({"at": pa.array([123456789, 1000, None], pa.time64("ns"))}), "x.parquet")
    assert mapped("one x.parquet -o out.csv")[0] == 0
    assert outputs() == {"out.csv": "at,result\n00:00:00.123456789,1\n00:00:00.000001,1\n,1\n"}


@pytest.mark.parametrize("codes", [("2**60+1", "0.5"), ("0.5", "True"), ("'a'", "b'a'"), ("[1]", "[{}]")])
def test_a_value_that_parquet_would_change_fails_its_row(codes, mapped):
    parquet = pytest.importorskip("pyarrow.parquet")
    status, _, err = mapped("value x.csv -o out.parquet", x_csv="\n".join(["code", *codes]))
    assert status == 1 and "line 3" in err
    assert parquet.read_table("out.parquet")["result"].to_pylist() == [eval(codes[0])]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl"])
def test_gzip_is_written_and_read(suffix, mapped):
    assert mapped(f"same in.csv -o rows.{suffix}")[0] == mapped(f"same in.csv -o rows.{suffix}.gz")[0] == 0
    assert gzip.decompress(Path(f"rows.{suffix}.gz").read_bytes()) == Path(f"rows.{suffix}").read_bytes()
    assert mapped(f"same rows.{suffix}.gz --to csv")[:2] == (0, TABLE)


def test_compressed_rows_are_written_again_for_a_new_column(tmp_path):
    with GzipMembers(open(tmp_path / "out.gz", "w+b")) as file:
        writer = CsvWriter(file, raw=False, can_rewind=True)
        for record in {"a": 1}, {"b": 2}:
            writer.expect([record], [row := Row("", None)])
            writer.write(record, row)
            file.flush()
    assert gzip.decompress((tmp_path / "out.gz").read_bytes()) == b"a,b\n1,\n,2\n"


@pytest.mark.parametrize("damage", [lambda data: data[:-20], lambda data: data[:20] + bytes(99), lambda data: b"n\n1"])
def test_a_damaged_gzip_file_replaces_no_output(damage, mapped):
    Path("x.csv.gz").write_bytes(damage(gzip.compress("\n".join(map(str, range(50_000))).encode())))
    Path("out.csv.gz").write_text(EARLIER)
    status, _, errors = mapped("one x.csv.gz -o out.csv.gz")
    assert status == 2 and "x.csv.gz: it is not a whole gzip file" in errors
    assert Path("out.csv.gz").read_text() == EARLIER
    for partial in Path().glob("out.csv.gz.partial"):
        assert gzip.decompress(partial.read_bytes()).endswith(b",1\n")


@pytest.mark.parametrize(
    "files, advice",
    [
        ("Orders.XLSX", "save the sheet as CSV"),
        ("orders.ods --format csv", "save the sheet as CSV"),
        ("in.csv -o out.xlsx --to csv", "write a .csv file"),
        ("in.csv -o out.parquet.gz", "without .gz"),
    ],
)
def test_what_cannot_be_read_or_written_comes_with_advice(files, advice, mapped):
    status, _, errors = mapped(f"one {files}")
    assert status == 2 and advice in errors and not outputs()


@pytest.mark.parametrize(
    "content, advice",
    [(gzip.compress(TABLE.encode(), mtime=0), "ends in .gz"), (b"PK\x03\x04\x14\x00\xf4\x00", "save the sheet")],
)
def test_a_file_under_a_wrong_name_is_recognized(content, advice, mapped):
    Path("x.csv").write_bytes(content)
    status, _, errors = mapped("one x.csv")
    assert status == 2 and advice in errors
