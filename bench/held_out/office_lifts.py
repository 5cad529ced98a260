"""Simulate an office block's lifts for a few minutes and measure how long riders wait."""
import random
from dataclasses import dataclass, field

KIND = "objects"


@dataclass(eq=False)
class Rider:
    origin: int
    destination: int
    called: int
    boarded: int | None = None


@dataclass
class Lift:
    floor: int = 0
    capacity: int = 5
    aboard: list = field(default_factory=list)
    assigned: list = field(default_factory=list)

    @property
    def stops(self):
        return [r.destination for r in self.aboard] + [r.origin for r in self.assigned]

    def cost(self, rider):
        return abs(self.floor - rider.origin) + 2 * len(set(self.stops))

    def step(self, now):
        leaving = [r for r in self.aboard if r.destination == self.floor]
        for rider in leaving:
            self.aboard.remove(rider)
        for rider in list(self.assigned):
            if rider.origin == self.floor and len(self.aboard) < self.capacity:
                rider.boarded = now
                self.assigned.remove(rider)
                self.aboard.append(rider)
        if not leaving and (stops := self.stops):
            self.floor += (stops[0] > self.floor) - (stops[0] < self.floor)
        return leaving


def task(seed):
    rng = random.Random(seed)
    floors = rng.randint(6, 14)
    lifts = [Lift() for _ in range(rng.randint(2, 4))]
    delivered = []
    for now in range(120):
        if rng.random() < 0.4:
            origin, destination = rng.sample(range(1, floors), 2)
            rider = Rider(0 if rng.random() < 0.5 else origin, destination, now)
            min(lifts, key=lambda lift: lift.cost(rider)).assigned.append(rider)
        for lift in lifts:
            delivered.extend(lift.step(now))
    waits = [r.boarded - r.called for r in delivered]
    return {"delivered": len(waits), "total_wait": sum(waits), "worst": max(waits, default=0)}


def inputs(n):
    return range(n)
