"""Trace rays of three colours through a cemented doublet and measure the blur at best focus."""
import math

KIND = "numeric"

WAVELENGTHS = [0.4861, 0.5876, 0.6563]
AIR, CROWN, FLINT = (1.0, 0.0), (1.5046, 0.00420), (1.5961, 0.00835)
RAYS = 48


def trace(height: float, surfaces: list[tuple], wavelength: float) -> tuple[float, float]:
    """Return the slope of the emerging ray and its height in the plane z = 0."""
    y, z = height, -5.0
    dy, dz = 0.0, 1.0
    index = 1.0
    for vertex, radius, (a, b) in surfaces:
        centre = vertex + radius
        along = y * dy + (z - centre) * dz
        gap = y * y + (z - centre) ** 2 - radius * radius
        travel = -along - math.copysign(math.sqrt(along * along - gap), radius)
        y += travel * dy
        z += travel * dz
        ny, nz = -y / radius, (centre - z) / radius
        next_index = a + b / wavelength ** 2
        ratio = index / next_index
        cos_in = dy * ny + dz * nz
        bend = math.sqrt(1 - ratio * ratio * (1 - cos_in * cos_in)) - ratio * cos_in
        dy, dz = ratio * dy + bend * ny, ratio * dz + bend * nz
        index = next_index
    slope = dy / dz
    return slope, y - slope * z


def best_focus(rays: list[tuple[float, float]]) -> float:
    return -sum(slope * offset for slope, offset in rays) / sum(slope * slope for slope, _ in rays)


def task(x: tuple[int, int, int]) -> tuple[float, float, float]:
    front, middle, back = x
    surfaces = [(0.0, 50 + front * 0.25, CROWN), (6.0, -35 - middle * 0.2, FLINT), (8.5, -110.0 - back, AIR)]
    aperture = surfaces[0][1] / 5.5
    heights = [aperture * math.sqrt((i + 0.5) / RAYS) for i in range(RAYS)]
    fans = [[trace(height, surfaces, wavelength) for height in heights] for wavelength in WAVELENGTHS]
    rays = [ray for fan in fans for ray in fan]
    focus = best_focus(rays)
    blur = math.sqrt(sum((offset + slope * focus) ** 2 for slope, offset in rays) / len(rays))
    colour_shift = best_focus(fans[-1]) - best_focus(fans[0])
    return round(focus, 3), round(blur * 1000, 2), round(colour_shift, 4)


def inputs(n: int) -> list[tuple[int, int, int]]:
    return [(i % 100, i // 100 % 100, i // 10000) for i in range(n)]
