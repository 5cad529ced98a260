class Pause:
    def __init__(self, label):
        self.label = label

    def __await__(self):
        return (yield self.label)


def run(coroutine):
    try:
        while True:
            print("paused at", coroutine.send(None))
    except StopIteration as stop:
        print("result", stop.value)
    except Exception as error:
        print(repr(error), repr(error.__context__))


class Manager:
    async def __aenter__(self):
        await Pause("enter")
        return 1

    async def __aexit__(self, cls, error, trace):
        await Pause(f"exit {error!r}")
        return cls is KeyError


class Countdown:
    def __init__(self, count):
        self.count = count

    def __aiter__(self):
        return self

    async def __anext__(self):
        if not self.count:
            raise StopAsyncIteration
        self.count -= 1
        return self.count


async def double(value):
    await Pause("double")
    return value * 2


async def numbers(count):
    try:
        for number in range(count):
            try:
                sent = yield await double(number)
            except KeyError:
                sent = yield "caught"
            if sent:
                print("sent", sent)
    finally:
        await Pause("cleanup")


async def statements():
    print(await double(1) + -(await double(2) ** 2))
    async for number in Countdown(4):
        if number == 2:
            continue
        async with Manager() as one, Manager():
            if number == 1:
                break
            raise KeyError(one)
    else:
        print("never")
    async for number in Countdown(0):
        pass
    else:
        print("else")
    print([n async for n in numbers(2)], {n: await double(n) for n in range(2)}, {n async for n in Countdown(2) if n})
    print([n async for n in (m + 1 async for m in Countdown(2))], [n async for n in (await double(m) for m in [5])])
    async with Manager():
        return "returned"


async def methods():
    generator = numbers(5)
    print(type(generator).__name__, generator.__name__, aiter(generator) is generator)
    print(await anext(generator), await generator.asend("x"), await generator.athrow(KeyError()))
    print(await generator.aclose(), await generator.aclose(), await anext(generator, "default"))
    print(await anext(Countdown(1), "default"), await numbers(1).aclose())
    await generator.__anext__()


async def stubborn():
    try:
        yield 1
    except GeneratorExit:
        yield 2


async def closes():
    generator = stubborn()
    await anext(generator)
    await generator.aclose()


async def awaits(value):
    await value


async def iterates(value):
    async for _ in value:
        pass


async def enters(value):
    async with value:
        pass


async def fails():
    await Pause("failing")
    raise ValueError("second")


async def in_handler():
    try:
        raise KeyError("first")
    except KeyError:
        await fails()


class BadAwait:
    def __await__(self):
        return 1


class BadIterator:
    def __aiter__(self):
        return self

    def __anext__(self):
        return 1


for coroutine in (
    statements(),
    methods(),
    closes(),
    in_handler(),
    awaits(1),
    awaits(BadAwait()),
    awaits(n for n in ()),
):
    run(coroutine)
for coroutine in (iterates([]), iterates(BadIterator()), enters(1), awaits(numbers(1).asend(1))):
    run(coroutine)


async def cancelled():
    async for _ in numbers(3):
        pass


coroutine = cancelled()
print(coroutine.send(None), coroutine.throw(KeyError()), coroutine.throw(ValueError("stop")))
run(coroutine)
run(coroutine)
