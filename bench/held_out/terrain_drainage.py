"""Work out where rain runs on a patch of hilly ground and size up its drainage basins."""
import numpy as np

KIND = "numpy"

SIZE = 40
CELL_METRES = 30.0
OFFSETS = np.array([(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc])


def make_terrain(rng: np.random.Generator) -> np.ndarray:
    axis = np.linspace(0, 1, SIZE)
    ground = np.add.outer(axis * rng.uniform(20, 80), axis * rng.uniform(-30, 30))
    for north, east, width, rise in rng.random((6, 4)):
        spread = 0.01 + 0.05 * width
        ground += 60 * rise * np.outer(np.exp(-(axis - north) ** 2 / spread), np.exp(-(axis - east) ** 2 / spread))
    return ground + rng.normal(0, 0.3, ground.shape)


def receivers(ground: np.ndarray) -> np.ndarray:
    """Flat index of the neighbour each cell drains into; a pit drains into itself."""
    padded = np.pad(ground, 1, constant_values=np.inf)
    slopes = np.stack([
        (ground - padded[1 + dr:1 + dr + SIZE, 1 + dc:1 + dc + SIZE]) / np.hypot(dr, dc) for dr, dc in OFFSETS
    ])
    step = (OFFSETS @ [SIZE, 1])[slopes.argmax(axis=0)]
    return np.arange(ground.size) + np.where(slopes.max(axis=0) > 0, step, 0).ravel()


def task(x: int) -> tuple[int, int, float, float]:
    ground = make_terrain(np.random.default_rng(x))
    outlet = receivers(ground)
    while not np.array_equal(outlet, further := outlet[outlet]):
        outlet = further
    basins, areas = np.unique(outlet, return_counts=True)
    main_basin = (outlet == basins[areas.argmax()]).reshape(ground.shape)
    slope = np.degrees(np.arctan(np.hypot(*np.gradient(ground, CELL_METRES))))
    relief = np.ptp(ground[main_basin])
    return len(basins), int(areas.max()), round(float(relief), 2), round(float(slope[main_basin].mean()), 3)


def inputs(n: int) -> range:
    return range(n)
