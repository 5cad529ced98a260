"""Estimate the yearly clear-sky yield of a roof of solar panels."""

from math import asin, cos, degrees, pi, radians, sin

KIND = "numeric"

DAYS_IN_MONTH = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
LOSSES = 0.14


def sun_vector(latitude: float, day: int, hour: float) -> tuple[float, float, float]:
    """Unit vector towards the sun, as (west, south, up)."""
    declination = radians(23.45) * sin(2 * pi * (284 + day) / 365)
    hour_angle = radians(15 * (hour - 12))
    west = cos(declination) * sin(hour_angle)
    south = sin(latitude) * cos(declination) * cos(hour_angle) - cos(latitude) * sin(declination)
    up = cos(latitude) * cos(declination) * cos(hour_angle) + sin(latitude) * sin(declination)
    return west, south, up


def daily_kwh(latitude: float, day: int, normal: tuple[float, float, float], horizon: float) -> float:
    total = 0.0
    for slot in range(8, 40):
        sun = sun_vector(latitude, day, slot / 2 + 0.25)
        if sun[2] <= 0.01:
            continue
        beam = 1.353 * 0.7 ** ((1 / sun[2]) ** 0.678)
        power = 0.1 * beam * (1 + normal[2]) / 2
        if degrees(asin(sun[2])) > horizon:
            power += beam * max(0.0, sum(a * b for a, b in zip(sun, normal)))
        total += power / 2
    return total


def task(roof: tuple) -> tuple:
    latitude, pitch, bearing, horizon, peak_kw = roof
    tilt, turn = radians(pitch), radians(bearing)
    normal = (sin(tilt) * sin(turn), sin(tilt) * cos(turn), cos(tilt))
    months = []
    first = 1
    for days in DAYS_IN_MONTH:
        typical = daily_kwh(radians(latitude), first + days // 2, normal, horizon)
        months.append(round(typical * days * peak_kw * (1 - LOSSES)))
        first += days
    return sum(months), months.index(max(months)) + 1, min(months)


def inputs(n: int) -> list:
    return [(35 + i % 251 / 10, 10 + i % 41, i * 7 % 181 - 90, 3 + i % 11, 2 + i % 9 / 2) for i in range(n)]
