"""Sort arriving freight wagons into sidings and send out trains as they fill."""

import random

KIND = "objects"

TOWNS = ["Crewe", "Derby", "Hull", "Leeds", "Perth", "Swansea", "York"]


class Refused(Exception):
    def __init__(self, reason):
        super().__init__(reason)
        self.reason = reason


class Wagon:
    __slots__ = ("arrived", "hazardous", "tonnes", "town")

    def __init__(self, town, tonnes, hazardous, arrived):
        self.town = town
        self.tonnes = tonnes
        self.hazardous = hazardous
        self.arrived = arrived


class Siding:
    def __init__(self, limit):
        self.limit = limit
        self.wagons = []

    def __len__(self):
        return len(self.wagons)

    def couple(self, wagon):
        if wagon.hazardous and (not self or self.wagons[-1].hazardous):
            raise Refused("needs a barrier wagon")
        if sum(w.tonnes for w in self.wagons) + wagon.tonnes > self.limit:
            raise Refused("too heavy")
        self.wagons.append(wagon)

    def depart(self):
        train, self.wagons = self.wagons, []
        return train


def arrivals(rng, hours):
    for hour in range(hours):
        yield hour, [Wagon(rng.choice(TOWNS), rng.randint(20, 90), rng.random() < 0.15, hour) for _ in range(10)]


def task(x):
    seed, limit = x
    sidings = {town: Siding(limit) for town in TOWNS}
    held, waits, refusals = [], [], {}
    for hour, wagons in arrivals(random.Random(seed), 18):
        queue, held = held + wagons, []
        for wagon in queue:
            siding = sidings[wagon.town]
            try:
                siding.couple(wagon)
            except Refused as problem:
                refusals[problem.reason] = refusals.get(problem.reason, 0) + 1
                held.append(wagon)
                if problem.reason == "too heavy":
                    waits.extend(hour - w.arrived for w in siding.depart())
    fullest = max(TOWNS, key=lambda town: len(sidings[town]))
    return {"sent": len(waits), "longest_wait": max(waits, default=0), "fullest": fullest, **refusals}


def inputs(n):
    return [(i * 3 + 1, 400 + 50 * (i % 8)) for i in range(n)]
