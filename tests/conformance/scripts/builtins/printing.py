"""print and its keywords."""

import sys


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


class Sink:
    def __init__(self):
        self.parts = []

    def write(self, text):
        self.parts.append(text)

    def flush(self):
        self.parts.append("flushed")

    def __str__(self):
        return "a sink"


print()
print(1, "a", None, 2.5, ["b", b"c"], ..., Sink())
print(1, 2, sep="-", end="!\n")
print(1, 2, sep=None, end=None, file=None)
sink = Sink()
print(1, 2, file=sink, flush=True)
original, sys.stdout = sys.stdout, sink
print("moved")
sys.stdout = original
print(sink.parts)
show(lambda: print(sep=1), lambda: print(end=[]))
