import threading
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor, as_completed, wait
from concurrent.futures.thread import BrokenThreadPool

total, lock, squares = 0, threading.Lock(), {}


def add(number):
    global total
    with lock:
        total += number
    squares[number] = number * number
    return squares


with ThreadPoolExecutor(4) as pool:
    print(all(result is squares for result in pool.map(add, range(10), chunksize=3)))
    futures = [pool.submit(divmod, 7, n) for n in range(3)]
    print(sorted(repr(future.exception() or future.result()) for future in as_completed(futures)))
    print([len(part) for part in wait(futures)])
    print(pool.submit(lambda: pool.submit(dict, a=1).result()).result())
    print(
        repr(pool.submit(lambda: next(iter(()))).exception()),
        repr(pool.submit(exec, "raise SystemExit(3)").exception()),
    )
    print(list(pool.submit(lambda: (n for n in range(3))).result()))
print(total, sorted(squares.items()))
try:
    pool.submit(print)
except RuntimeError as error:
    print(error)

own, started = threading.local(), []
own.calls = "main"


def start(label):
    own.calls = 0
    started.append(label)


def count(_):
    own.calls += 1
    return own.calls, threading.current_thread().name, threading.get_ident() == threading.current_thread().ident


with ThreadPoolExecutor(1, "worker", start, ("once",)) as pool:
    print(list(pool.map(count, range(3))), started, own.calls, threading.current_thread().name)

    order = []

    def outer():
        inner = pool.submit(order.append, "inner")
        print(pool.submit(order.append, "cancelled").cancel())
        order.append("outer")
        return inner

    pool.submit(outer).result().result()
    print(order)

import logging

logging.disable()
with ThreadPoolExecutor(1, initializer=lambda: 1 / 0) as pool:
    for _ in range(2):
        try:
            pool.submit(print, "not run").result()
        except BrokenExecutor as error:
            print(type(error) is BrokenThreadPool, error)

for arguments in [(0,), (1, "", 5)]:
    try:
        ThreadPoolExecutor(*arguments)
    except (ValueError, TypeError) as error:
        print(repr(error))

import time


def nap(seconds):
    time.sleep(seconds)
    return seconds


with ThreadPoolExecutor() as pool:
    print(list(pool.map(nap, [0.002, 0.001], timeout=60)))
