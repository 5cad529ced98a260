"""Find moving targets in a burst of radar echoes with pulse compression and a Doppler filter bank."""
import numpy as np

KIND = "numpy"

PULSES = 16
GATES = 128
CHIRP = np.exp(1j * np.pi * (np.arange(24) - 12) ** 2 / 24)
MATCHED_FILTER = np.conj(np.fft.fft(CHIRP, GATES))
TRAINING_OFFSETS = (-6, -5, -4, -3, 3, 4, 5, 6)


def receive(rng: np.random.Generator) -> np.ndarray:
    echoes = rng.normal(size=(PULSES, GATES)) + 1j * rng.normal(size=(PULSES, GATES))
    echoes += 5 * rng.normal(size=GATES)
    for _ in range(rng.integers(1, 5)):
        gate = rng.integers(GATES - len(CHIRP))
        doppler = np.exp(2j * np.pi * rng.uniform(0.15, 0.85) * np.arange(PULSES))
        echoes[:, gate:gate + len(CHIRP)] += rng.uniform(0.3, 1.5) * np.outer(doppler, CHIRP)
    return echoes


def range_doppler_map(echoes: np.ndarray) -> np.ndarray:
    moving = echoes - echoes.mean(axis=0)
    compressed = np.fft.ifft(np.fft.fft(moving, axis=1) * MATCHED_FILTER, axis=1)
    spectrum = np.fft.fft(compressed * np.hamming(PULSES)[:, None], axis=0)
    return np.abs(np.fft.fftshift(spectrum, axes=0)) ** 2


def detect(power: np.ndarray) -> np.ndarray:
    background = np.mean([np.roll(power, offset, axis=1) for offset in TRAINING_OFFSETS], axis=0)
    peaks = (power > np.roll(power, 1, axis=0)) & (power > np.roll(power, -1, axis=0))
    return np.argwhere(peaks & (power > 14 * background))


def task(x: int) -> tuple[int, int, int, float]:
    power = range_doppler_map(receive(np.random.default_rng(x)))
    speed_bin, gate = np.unravel_index(power.argmax(), power.shape)
    strength = 10 * np.log10(power.max() / np.median(power))
    return len(detect(power)), int(gate), int(speed_bin) - PULSES // 2, round(float(strength), 2)


def inputs(n: int) -> range:
    return range(n)
