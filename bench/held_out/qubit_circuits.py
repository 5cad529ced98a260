"""Simulate a layered six-qubit circuit and report its magnetisation and entanglement."""
import numpy as np

KIND = "numpy"

QUBITS = 6
BITS = (np.arange(2 ** QUBITS)[:, None] >> np.arange(QUBITS - 1, -1, -1)) & 1


def rotation(theta: float, phi: float) -> np.ndarray:
    cos, sin = np.cos(theta / 2), np.sin(theta / 2)
    phase = np.exp(1j * phi)
    return np.array([[cos, -sin], [phase * sin, phase * cos]])


def apply_gate(state: np.ndarray, gate: np.ndarray, qubit: int) -> np.ndarray:
    return (gate @ state.reshape(2 ** qubit, 2, -1)).ravel()


def apply_cz(state: np.ndarray, first: int, second: int) -> np.ndarray:
    return np.where(BITS[:, first] & BITS[:, second], -state, state)


def entanglement(state: np.ndarray) -> float:
    weights = np.linalg.svd(state.reshape(2 ** (QUBITS // 2), -1), compute_uv=False) ** 2
    weights = weights[weights > 1e-12]
    return float(-weights @ np.log2(weights))


def task(x: int) -> tuple[float, float, int]:
    rng = np.random.default_rng(x)
    state = np.zeros(2 ** QUBITS, dtype=complex)
    state[0] = 1
    for layer in range(6 + x % 5):
        for qubit, (theta, phi) in enumerate(rng.uniform(0, np.pi, (QUBITS, 2))):
            state = apply_gate(state, rotation(theta, phi), qubit)
        for qubit in range(layer % 2, QUBITS - 1, 2):
            state = apply_cz(state, qubit, qubit + 1)
    probabilities = np.abs(state) ** 2
    spins_up = probabilities @ (1 - BITS)
    return round(float(spins_up.mean()), 4), round(entanglement(state), 4), int(probabilities.argmax())


def inputs(n: int) -> range:
    return range(n)
