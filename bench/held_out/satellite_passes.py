"""Count how often a satellite rises above a ground station's horizon in six hours."""
from math import asin, atan2, cos, degrees, radians, sin, sqrt, tau

KIND = "numeric"

MU = 398600.4418  # km^3 / s^2
EARTH_RADIUS = 6371.0
EARTH_SPIN = tau / 86164.1
STATION_LAT = radians(37.9)
MIN_ELEVATION = 5.0
STEP = 150  # seconds


def eccentric_anomaly(mean, ecc):
    e = mean
    for _ in range(20):
        delta = (e - ecc * sin(e) - mean) / (1 - ecc * cos(e))
        e -= delta
        if abs(delta) < 1e-9:
            break
    return e


def position(axis, ecc, tilt, node, mean):
    e = eccentric_anomaly(mean % tau, ecc)
    angle = 2 * atan2(sqrt(1 + ecc) * sin(e / 2), sqrt(1 - ecc) * cos(e / 2))
    r = axis * (1 - ecc * cos(e))
    u, v = r * cos(angle), r * sin(angle)
    return (
        u * cos(node) - v * cos(tilt) * sin(node),
        u * sin(node) + v * cos(tilt) * cos(node),
        v * sin(tilt),
    )


def elevation(sat, t):
    lon = EARTH_SPIN * t
    up = (cos(STATION_LAT) * cos(lon), cos(STATION_LAT) * sin(lon), sin(STATION_LAT))
    dx = sat[0] - EARTH_RADIUS * up[0]
    dy = sat[1] - EARTH_RADIUS * up[1]
    dz = sat[2] - EARTH_RADIUS * up[2]
    height = dx * up[0] + dy * up[1] + dz * up[2]
    return degrees(asin(min(1.0, height / sqrt(dx * dx + dy * dy + dz * dz))))


def task(x):
    perigee, inclination, node = x
    ecc = 0.02 + perigee % 17 / 100
    axis = (EARTH_RADIUS + perigee) / (1 - ecc)
    motion = sqrt(MU / axis**3)

    passes = contact = 0
    highest = -90.0
    was_visible = False
    for t in range(0, 6 * 3600, STEP):
        sat = position(axis, ecc, radians(inclination), radians(node), motion * t)
        angle = elevation(sat, t)
        visible = angle >= MIN_ELEVATION
        if visible:
            contact += STEP
            if not was_visible:
                passes += 1
        highest = max(highest, angle)
        was_visible = visible
    return passes, contact // 60, round(highest)


def inputs(n):
    return [(400 + i // 2556, 28 + i % 71, i // 71 % 36 * 10) for i in range(n)]
