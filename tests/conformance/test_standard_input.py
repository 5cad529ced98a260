"""sys.stdin, its buffer, input() and descriptor 0 read from one position."""

import io

import pytest

TEXT = "3\nna\u00efve \u20ac\U0001f40d line\nthird\nfourth\n"


@pytest.mark.parametrize(
    "reads, expected",
    [
        ("raw.readline(), input(), raw.readline(), text.read()", (b"3\n", TEXT[2:15], b"third\n", "fourth\n")),
        ("input(), raw.read(2), text.read(6), raw.readline()", ("3", b"na", TEXT[4:10], b" line\n")),
        ("os.read(0, 2), text.readline(3), text.readline(99), next(raw)", (b"3\n", TEXT[2:5], TEXT[5:16], b"third\n")),
        (
            "text.readlines(2), list(raw), text.read(), raw.read()",
            (["3\n", TEXT[2:16]], [b"third\n", b"fourth\n"], "", b""),
        ),
        ("open(0, 'rb').read().decode(), text.readline(), text.read(1)", (TEXT, "", "")),
    ],
)
def test_reads_go_on_from_each_other(run, reads, expected):
    source = f"import os, sys\ntext, raw = sys.stdin, sys.stdin.buffer\n{reads}"
    assert run(source, stdin=[TEXT]).values() == [expected]


def test_the_buffer_starts_where_the_text_has_got_to(run):
    source = "import sys\nread = sys.stdin.readline\nread(), sys.stdin.buffer.read(2), read()"
    assert run(source, stdin=["1\n2\n3\n"]).values() == [("1\n", b"2\n", "3\n")]


def test_a_buffer_taken_at_the_top_level_has_each_tasks_text(run):
    source = "import sys\nread = sys.stdin.buffer.readline\ndef main(_):\n    return read(), input()"
    assert run(source, [0], entry="main", stdin="a\nb\n").values() == [(b"a\n", "b")]


def test_a_stream_has_one_position_too(run):
    source = "import sys\ninput(), sys.stdin.buffer.readline(), sys.stdin.read(3), sys.stdin.buffer.read()"
    assert run(source, stdin=io.StringIO("a\nb\nc\nd\ne\n")).values() == [("a", b"b\n", "c\nd", b"\ne\n")]
