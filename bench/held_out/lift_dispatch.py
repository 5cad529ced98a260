"""Simulate the lifts of an office block and measure how long people wait."""
import random

KIND = "objects"


class Passenger:
    def __init__(self, arrived, origin, destination):
        self.arrived = arrived
        self.origin = origin
        self.destination = destination
        self.boarded = None


class Lift:
    capacity = 6

    def __init__(self):
        self.floor = 0
        self.direction = 1
        self.riders = []
        self.calls = []
        self.travelled = 0

    @property
    def busy(self):
        return bool(self.riders or self.calls)

    def cost(self, passenger):
        offset = passenger.origin - self.floor
        penalty = 6 if self.busy and offset * self.direction < 0 else 0
        return abs(offset) + penalty + len(self.calls) + len(self.riders)

    def stops(self):
        for rider in self.riders:
            yield rider.destination
        if len(self.riders) < self.capacity:
            for caller in self.calls:
                yield caller.origin

    def step(self, now):
        self.riders = [r for r in self.riders if r.destination != self.floor]
        for caller in list(self.calls):
            if caller.origin == self.floor and len(self.riders) < self.capacity:
                self.calls.remove(caller)
                caller.boarded = now
                self.riders.append(caller)
        if not self.busy:
            return
        if not any((stop - self.floor) * self.direction > 0 for stop in self.stops()):
            self.direction = -self.direction
        self.floor += self.direction
        self.travelled += 1


def task(x):
    seed, floors, count = x
    rng = random.Random(seed)
    lifts = [Lift() for _ in range(count)]
    people = []
    now = 0
    while now < 70 or any(lift.busy for lift in lifts):
        if now < 70 and rng.random() < 0.65:
            person = Passenger(now, *rng.sample(range(floors), 2))
            people.append(person)
            min(lifts, key=lambda lift: lift.cost(person)).calls.append(person)
        for lift in lifts:
            lift.step(now)
        now += 1
    waits = [p.boarded - p.arrived for p in people]
    return len(people), sum(waits), max(waits), sum(lift.travelled for lift in lifts)


def inputs(n):
    return [(i, 8 + i % 9, 2 + i % 2) for i in range(n)]
