"""Derives the ziggurats of the normal and exponential distributions from their definitions. It needs mpmath.

Each has 256 layers of equal area. From the right edge of one layer and the area follows the edge of the next.
"""

import math
from collections.abc import Callable

import mpmath
from cpp_tables import table, write

mpmath.mp.prec = 200
LAYERS = 256
MISROUNDED_EDGE = 0.8826  # The height there lies almost half-way between two doubles.


def edges_of(last: float, area: float, density: Callable, inverse: Callable) -> list[float]:
    """Layer 0 is as wide as a rectangle with the area of the base and the tail together."""
    edges = [last]
    while len(edges) < LAYERS - 1:
        edges.append(inverse(area / edges[-1] + density(edges[-1])))
    return [area / density(last), *reversed(edges)]


def tables_of(name: str, edges: list[float], density: Callable, bits: int) -> list[str]:
    inner = [edges[-1], 0, *edges[1:-1]]
    return [
        table("double", f"{name}_WIDTHS", ((float(edge) / 2**bits).hex() for edge in edges)),
        table("u64", f"{name}_BOUNDS", (hex(int(a / b * 2**bits)) for a, b in zip(inner, edges, strict=True))),
        table("double", f"{name}_HEIGHTS", (float(density(edge)).hex() for edge in [0, *edges[1:]])),
    ]


def exponential_tables() -> list[str]:
    last = mpmath.mpf("7.6971174701310497140446280481")

    def density(x: float) -> float:
        return mpmath.exp(-x)

    return tables_of(
        "EXPONENTIAL", edges_of(last, (last + 1) * density(last), density, lambda y: -mpmath.log(y)), density, 53
    )


def normal_tables() -> list[str]:
    """NumPy's numbers show that its layers were computed with doubles, and their last bits repeat only with the same
    rounding errors: an area that is four units in the last place too small, and one height that is rounded the far way.
    """
    last = mpmath.mpf("3.6541528853610087963519472518")
    area = float(last * mpmath.exp(-(last**2) / 2) + mpmath.sqrt(mpmath.pi / 2) * mpmath.erfc(last / mpmath.sqrt(2)))

    def density(x: float) -> float:
        exact = mpmath.exp(-0.5 * x * x)
        nearest = float(exact)
        return math.nextafter(nearest, 1 if exact > nearest else 0) if round(x, 4) == MISROUNDED_EDGE else nearest

    edges = edges_of(float(last), area - 4 * math.ulp(area), density, lambda y: math.sqrt(-2 * float(mpmath.log(y))))
    return tables_of("NORMAL", edges, density, 52)


if __name__ == "__main__":
    write("modules/numpy_random/ziggurat_tables.inc", __file__, [*normal_tables(), *exponential_tables()])
