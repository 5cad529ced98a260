import copy
from array import array


def attempt(function, *args):
    try:
        print(function(*args))
    except Exception as problem:
        print(type(problem).__name__, problem)


for code in "bBhHiIlLqQfd":
    numbers = array(code, range(6))
    numbers.append(9), numbers.insert(-2, 7), numbers.extend([1, True]), numbers.remove(3), numbers.reverse()
    numbers[0] += 5
    numbers[1:3] = array(code, [8])
    del numbers[::4]
    print(
        numbers, numbers.itemsize, len(numbers), numbers.pop(), numbers[-1], numbers[::-2], sum(numbers), 7 in numbers
    )
    numbers.byteswap()
    print(numbers.tobytes(), array(code, bytes(numbers)) == numbers)
    if code not in "fd":
        bits = 8 * numbers.itemsize
        attempt(numbers.append, 2 ** (bits - code.islower()))
        attempt(numbers.append, -(2 ** (bits - 1)) - 1 if code.islower() else -1)

numbers = array("i", [3, 1, 2])
print(numbers + numbers, numbers * 2, 2 * numbers, numbers < array("d", [3, 1.5]), numbers == [3, 1, 2], array("b"))
print(
    sorted(numbers),
    list(reversed(numbers)),
    numbers.index(2),
    numbers.count(1),
    copy.deepcopy(numbers),
    bool(array("b")),
)
print(array("f", [0.1, 1e300]), array("u", "h\u20acj"), array("u", "ab").tounicode(), array("d", numbers))
numbers += array("i", [4])
numbers *= 2
numbers[::4] = array("i", [0, 0])
numbers.fromlist([5]), numbers.frombytes(b"\1\0\0\0")
print(numbers)
attempt(numbers.__getitem__, 10)
attempt(numbers.__getitem__, "a")
attempt(numbers.__setitem__, -11, 1)
attempt(numbers.__setitem__, 0, 1.5)
attempt(numbers.__setitem__, slice(1), [1])
attempt(numbers.index, 77)
attempt(numbers.frombytes, b"abc")
attempt(numbers.extend, array("b"))
attempt(array("b").pop)
attempt(array, "z")
attempt(array, "i", "ab")
attempt(array, "d", [None])


class Vector(array):
    def __new__(cls, items):
        return super().__new__(cls, "d", items)


vector = Vector([1, 2])
vector.name = "v"
print(vector, vector[:1], vector.name, isinstance(vector, array))

view = memoryview(numbers)
view[1] = -2
view[2:6:2] = array("i", [70000, 8])
view[::-1][:2] = array("i", [11, 12])
print(numbers, view.format, view.itemsize, view.nbytes, view[-1], view[::-3].tolist(), view[:2].cast("B").tolist())
words = memoryview(bytearray(8)).cast("H")
words[3] = 258
print(words.obj, list(words), words == array("b", [0, 0, 0, 2]), words.strides)
attempt(words.__setitem__, 0, 65536)
attempt(words.__setitem__, 0, 1.0)
attempt(words.cast, "i")
attempt(memoryview(b"abc").cast, "h")
