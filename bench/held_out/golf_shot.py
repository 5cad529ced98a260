"""Find the launch angle that carries a golf ball furthest, allowing for drag, lift and wind."""

import math

KIND = "numeric"

GRAVITY = 9.81
MASS = 0.0459
AREA = math.pi * 0.02135**2
STEP = 0.04


def fly(speed, angle, spin, wind, density):
    vx = speed * math.cos(math.radians(angle))
    vy = speed * math.sin(math.radians(angle))
    x = y = apex = 0.0
    k = 0.5 * density * AREA / MASS
    while True:
        air_x = vx - wind
        airspeed = math.hypot(air_x, vy)
        lift = min(0.3, 0.05 + 0.0025 * spin / airspeed)
        drag = 0.21 + 0.25 * lift
        vx -= k * airspeed * (drag * air_x + lift * vy) * STEP
        vy += (k * airspeed * (lift * air_x - drag * vy) - GRAVITY) * STEP
        if y + vy * STEP < 0:
            return x - vx * y / vy, apex
        x += vx * STEP
        y += vy * STEP
        apex = max(apex, y)
        spin *= 0.998


def task(x):
    speed, spin, wind, altitude = x
    density = 1.225 * math.exp(-altitude / 8500)
    best_angle, best_carry, best_apex = 0, 0.0, 0.0
    for angle in range(8, 28, 3):
        carry, apex = fly(speed, angle, spin, wind, density)
        if carry > best_carry:
            best_angle, best_carry, best_apex = angle, carry, apex
    return best_angle, round(best_carry, 2), round(best_apex, 2)


def inputs(n):
    return [(45 + i % 301 / 10, 2000 + i * 37 % 1999, i % 13 - 6, i % 17 * 100) for i in range(n)]
