"""heapq and bisect."""

import bisect
import heapq


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


state = 12345


def draw(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % limit


digest = 0


def record(value):
    global digest
    digest = hash((digest, value))


class Job:
    def __init__(self, rank):
        self.rank = rank

    def __lt__(self, other):
        return self.rank < other.rank


for make, rank in ((int, int), (lambda n: (n // 4, (n, 1.5)), hash), (Job, lambda job: job.rank)):
    heap = [make(draw(40)) for _ in range(25)]
    heapq.heapify(heap)
    for _ in range(200):
        action, item = draw(5), make(draw(40))
        if action < 2 or not heap:
            heapq.heappush(heap, item)
        else:
            record(
                rank(
                    heapq.heappop(heap)
                    if action == 2
                    else (heapq.heapreplace, heapq.heappushpop)[action - 3](heap, item)
                )
            )
    ordered = []
    for item in heap:
        record((rank(item), bisect.bisect_left(ordered, item), bisect.bisect(ordered, item)))
        bisect.insort(ordered, item)
    print(digest)
numbers = [draw(50) for _ in range(100)]
print(heapq.nsmallest(3, numbers), heapq.nlargest(3, iter(numbers)), heapq.nlargest(4, numbers, key=lambda n: n % 7))
print(list(heapq.merge([1, 4], [2, 3], [])), list(heapq.merge(["ccc", "a"], ["bb", "d"], key=len, reverse=True)))
print(
    bisect.bisect([1, 2, 2, 3], 2, 0, 2),
    bisect.bisect_left(range(100), 49, key=lambda n: n * n),
    bisect.bisect("ace", "d", lo=1),
)
show(
    lambda: heapq.heappop([]),
    lambda: heapq.heappush((), 1),
    lambda: heapq.heappush([1], "a"),
    lambda: bisect.bisect([], 1, -1),
)

# Long inputs are sorted in batches. Equal items keep their order.
pairs = [(number * 37 % 23, number) for number in range(400)]
for count in 1, 2, 7, 50, 399, 500:
    for choose in heapq.nlargest, heapq.nsmallest:
        print(choose(count, pairs, key=lambda pair: pair[0])[-9:], choose(count, iter(pairs))[-9:])
