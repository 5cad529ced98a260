"""Compare cruising speeds for a long drive in an electric car, charging stops included."""
import random

KIND = "numeric"

MASS = 1850.0
DRAG_AREA = 0.62
ROLLING = 0.011
GRAVITY = 9.81
SEGMENT_KM = 6.0


def segment_energy(kmh, grade, headwind, celsius):
    """Energy in kWh taken from the battery over one segment."""
    density = 353.0 / (celsius + 273.15)
    airspeed = kmh / 3.6 + headwind
    force = 0.5 * density * DRAG_AREA * airspeed * airspeed + MASS * GRAVITY * (ROLLING + grade)
    at_wheels = force * SEGMENT_KM / 3600
    energy = at_wheels / 0.9 if at_wheels > 0 else at_wheels * 0.6
    cabin_kw = 0.3 + 0.09 * abs(20 - celsius)
    return energy + cabin_kw * SEGMENT_KM / kmh


def recharge(charge, capacity, charger_kw):
    minutes = 5
    while charge < 0.8 * capacity:
        level = charge / capacity
        accepted = 150.0 if level < 0.4 else 150.0 - 260 * (level - 0.4)
        charge += min(accepted, charger_kw) / 60
        minutes += 1
    return charge, minutes


def drive(route, cruise, capacity, celsius):
    charge = capacity
    minutes = used = 0.0
    stops = 0
    for limit, grade, headwind, charger_kw in route:
        speed = min(cruise, limit)
        needed = segment_energy(speed, grade, headwind, celsius)
        if charge - needed < 0.1 * capacity:
            charge, waited = recharge(charge, capacity, charger_kw)
            minutes += waited
            stops += 1
        charge = min(capacity, charge - needed)
        used += needed
        minutes += 60 * SEGMENT_KM / speed
    return minutes, cruise, stops, used


def task(trip):
    seed, capacity, celsius = trip
    rng = random.Random(seed)
    route = [
        (rng.choice((80, 110, 130, 140)), rng.uniform(-0.025, 0.025), rng.uniform(-3, 6), rng.choice((50, 100, 150)))
        for _ in range(rng.randint(70, 110))
    ]
    minutes, cruise, stops, used = min(drive(route, speed, capacity, celsius) for speed in range(90, 141, 10))
    return cruise, stops, round(minutes, 1), round(100 * used / (len(route) * SEGMENT_KM), 2)


def inputs(n):
    return [(i, 45 + 8 * (i % 5), i % 37 - 8) for i in range(n)]
