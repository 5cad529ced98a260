import atexit
import sys


class Gatherer:
    pieces = []
    write = pieces.append

    def flush(self):
        sys.__stdout__.write("".join(self.pieces))
        self.pieces.clear()


sys.stdout = Gatherer()
atexit.register(print, "last", end="!\n")
atexit.register(int, "fails")
atexit.register(print, "second")
atexit.unregister(atexit.register(lambda: print("never")))
print("first")
sys.exit()
