"""Fly a small sounding rocket through the atmosphere and report its apogee, peak load and drift."""
import math

KIND = "numeric"

GRAVITY = 9.80665
STEP = 0.1
RAIL_LENGTH = 8.0
DRAG_TABLE = [(0.0, 0.42), (0.8, 0.45), (1.05, 0.72), (1.5, 0.58), (3.0, 0.36)]


def atmosphere(height: float) -> tuple[float, float]:
    """Return air density and the speed of sound."""
    temperature = max(288.15 - 0.0065 * height, 216.65)
    pressure = 101325.0 * (temperature / 288.15) ** 5.2559
    if height > 11000.0:
        pressure *= math.exp((11000.0 - height) / 6341.6)
    return pressure / (287.05 * temperature), math.sqrt(1.4 * 287.05 * temperature)


def drag_coefficient(mach: float) -> float:
    for (low, cd_low), (high, cd_high) in zip(DRAG_TABLE, DRAG_TABLE[1:]):
        if mach <= high:
            return cd_low + (cd_high - cd_low) * (mach - low) / (high - low)
    return DRAG_TABLE[-1][1]


def task(x: tuple[int, int, int]) -> tuple[float, float, float]:
    payload, propellant, tilt = x
    dry_mass = 14.0 + payload * 0.1
    fuel = 4.0 + propellant * 0.08
    burn_rate = fuel / 4.5
    area = math.pi * 0.075 ** 2
    heading = math.radians(1.0 + tilt * 0.1)
    distance = height = vx = vy = max_q = 0.0
    while vy >= 0.0:
        density, sound = atmosphere(height)
        speed = math.hypot(vx, vy)
        if height > RAIL_LENGTH:
            heading = math.atan2(vx, vy)
        q = 0.5 * density * speed * speed
        max_q = max(max_q, q)
        burned = min(fuel, burn_rate * STEP)
        fuel -= burned
        force = burned / STEP * 2050.0 - q * area * drag_coefficient(speed / sound)
        acceleration = force / (dry_mass + fuel)
        vx += acceleration * math.sin(heading) * STEP
        vy += (acceleration * math.cos(heading) - GRAVITY) * STEP
        distance += vx * STEP
        height += vy * STEP
    return round(height, 1), round(max_q / 1000, 2), round(distance, 1)


def inputs(n: int) -> list[tuple[int, int, int]]:
    return [(i // 10000, i % 100, i // 100 % 100) for i in range(n)]
