"""Predict the floppy parts of a small protein chain with a Gaussian network model."""
import numpy as np

KIND = "numpy"

BOND_LENGTH = 3.8
CUTOFF = 7.3


def make_chain(rng: np.random.Generator, residues: int) -> np.ndarray:
    steps = rng.normal(size=(residues, 3))
    steps[1:] += 0.6 * steps[:-1]
    steps -= steps.mean(axis=0)
    steps *= BOND_LENGTH / np.linalg.norm(steps, axis=1, keepdims=True)
    chain = np.cumsum(steps, axis=0)
    return chain - chain.mean(axis=0)


def contact_map(chain: np.ndarray) -> np.ndarray:
    distances = np.linalg.norm(chain[:, None] - chain[None, :], axis=-1)
    contacts = distances < CUTOFF
    np.fill_diagonal(contacts, False)
    return contacts


def fluctuations(contacts: np.ndarray) -> tuple[np.ndarray, float]:
    """Mean square motion of each residue, and the share that comes from the slowest mode."""
    kirchhoff = np.diag(contacts.sum(axis=1)) - contacts.astype(float)
    stiffness, modes = np.linalg.eigh(kirchhoff)
    softness = 1 / stiffness[1:]
    return modes[:, 1:] ** 2 @ softness, float(softness[0] / softness.sum())


def describe(chain: np.ndarray) -> list[float]:
    contacts = contact_map(chain)
    motion, slow_share = fluctuations(contacts)
    radius = np.linalg.norm(chain, axis=1)
    gyration = np.sqrt(np.mean(radius ** 2))
    exposure = np.average(radius, weights=motion) / gyration
    return [gyration, motion.max(), slow_share, exposure]


def task(x: int) -> tuple[float, ...]:
    rng = np.random.default_rng(x)
    conformers = [describe(make_chain(rng, 18 + x % 7)) for _ in range(2)]
    return tuple(round(float(value), 3) for value in np.mean(conformers, axis=0))


def inputs(n: int) -> range:
    return range(n)
