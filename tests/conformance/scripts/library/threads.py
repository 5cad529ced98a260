import resource
import sys
import threading

resource.setrlimit(resource.RLIMIT_STACK, resource.getrlimit(resource.RLIMIT_STACK))
threading.stack_size(1 << 24)
mine, lock = threading.local(), threading.RLock()
mine.label = "main"


def work(number, *, step):
    print(threading.current_thread().name, number + step, hasattr(mine, "label"), lock.acquire(blocking=False))
    mine.label = "worker"
    raise KeyError(number)


class Leaver(threading.Thread):
    def run(self):
        print(self.is_alive(), threading.active_count())
        sys.exit(1)


threading.excepthook = lambda details: print("failed:", repr(details.exc_value))
with lock:
    for thread in (threading.Thread(target=work, args=(1,), kwargs={"step": 2}), Leaver()):
        thread.start()
        thread.join()
print(mine.label, thread.is_alive(), threading.current_thread() is threading.main_thread())
try:
    thread.start()
except RuntimeError as error:
    print(error)
