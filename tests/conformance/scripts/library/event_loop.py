import asyncio


async def worker(name, delay):
    try:
        await asyncio.sleep(delay)
    except asyncio.CancelledError:
        print(name, "cancelled")
        raise
    print(name, "done")
    return name


async def failing():
    await asyncio.sleep(0)
    raise KeyError("lost")


async def take_turns(name, lock):
    for turn in range(2):
        async with lock:
            print(name, turn)
            await asyncio.sleep(0)


async def consume(queue):
    while True:
        print("got", await queue.get())
        queue.task_done()


async def main():
    print(await asyncio.gather(worker("slow", 0.05), worker("quick", 0), failing(), return_exceptions=True))
    try:
        await asyncio.wait_for(worker("late", 60), 0.01)
    except TimeoutError:
        print("timed out")
    lock = asyncio.Lock()
    await asyncio.gather(take_turns("a", lock), take_turns("b", lock))
    queue = asyncio.Queue(2)
    consumer = asyncio.create_task(consume(queue))
    for item in range(4):
        await queue.put(item)
        print("put", item)
    await queue.join()
    consumer.cancel()
    try:
        async with asyncio.TaskGroup() as group:
            group.create_task(worker("sibling", 60))
            group.create_task(failing())
    except* KeyError as errors:
        print(repr(errors))
    done, pending = await asyncio.wait(
        [asyncio.create_task(worker(str(n), n * 60)) for n in range(2)], return_when="FIRST_COMPLETED"
    )
    print([task.result() for task in done], len(pending), consumer.cancelled())
    print([await each for each in asyncio.as_completed([worker("second", 0.03), worker("first", 0)])])
    return "end"


print(asyncio.run(main()))


class Delegating:
    def __await__(self):
        return worker("inner", 0).__await__()


async def outer():
    return await Delegating()


print(asyncio.run(outer()))


async def hand_over():
    condition, items = asyncio.Condition(), []

    async def take():
        async with condition:
            print(await condition.wait_for(lambda: items))

    taker = asyncio.create_task(take())
    await asyncio.sleep(0)
    async with condition:
        items.append("given")
        condition.notify_all()
    print(condition.locked())
    await taker


asyncio.run(hand_over())
loop = asyncio.new_event_loop()
loop.set_exception_handler(lambda _, context: print(repr(context["exception"])))
loop.call_soon(int, "x")
loop.call_later(0.01, loop.stop)
loop.run_forever()
loop.close()
print(loop.is_closed())
