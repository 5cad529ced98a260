"""collections.deque."""

from collections import deque


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


d = deque("abc")
d.append(1)
d.appendleft(2)
d.extend(range(3))
d.extendleft("xy")
print(d, len(d), d[0], d[-1], d.pop(), d.popleft(), 1 in d, d.count(1), d.index("b"), list(reversed(d)), d.maxlen)
for steps in (1, -2, 100, 0):
    d.rotate(steps)
    print(d)
d[1] = "set"
del d[2]
d.insert(1, "in")
d.remove("c")
d.reverse()
print(d, d + d, d * 2, d == d.copy(), deque([1]) < deque([2]), d != list(d), d.clear(), bool(d))
window = deque(range(10), maxlen=3)
window.appendleft(0)
window += "a"
print(window, window * 2, deque("abc", 0), sum(deque(range(5))))
queue, total = deque(), 0
for number in range(500):
    (queue.append if number % 3 else queue.appendleft)(number)
    if number % 5 > 2:
        total = total * 3 % 1000003 + (queue.pop() if number % 2 else queue.popleft())
queue.rotate(77)
print(total, hash(tuple(queue)))


class Line(deque):
    def __init__(self, name):
        super().__init__(name)
        self.name = name


line = Line("ab")
line.append(line)
print(line, len(line), line[0], line.popleft(), bool(line))
show(lambda: deque().pop(), lambda: deque()[0], lambda: deque([1])[:], lambda: deque().remove(1), lambda: deque([], -1))
show(lambda: window.insert(0, 1), lambda: [window.append(x) for x in window])
