"""Find the beats in a noisy synthetic pulse trace and measure heart-rate variability."""

import numpy as np

KIND = "numpy"

RATE = 100  # samples a second
SECONDS = 15


def record(seed: int, bpm: int) -> np.ndarray:
    rng = np.random.default_rng(seed)
    t = np.arange(RATE * SECONDS) / RATE
    beats = np.cumsum(rng.normal(60 / bpm, 0.03, size=SECONDS * bpm // 60 + 3))
    phase = np.interp(t, beats, np.arange(beats.size) + 0.5) % 1
    phase[t < beats[0]] = 0.5
    pulse = np.exp(-(((phase - 0.15) / 0.06) ** 2)) + 0.25 * np.exp(-(((phase - 0.45) / 0.1) ** 2))
    breathing = 0.4 * np.sin(2 * np.pi * 0.25 * t)
    return pulse + breathing + rng.normal(0, 0.05, t.size)


def smooth(signal: np.ndarray, width: int) -> np.ndarray:
    window = np.hanning(width)
    return np.convolve(signal, window / window.sum(), mode="same")


def find_beats(signal: np.ndarray) -> np.ndarray:
    middle = signal[1:-1]
    peaks = np.flatnonzero((middle > signal[:-2]) & (middle >= signal[2:]) & (middle > 0.5 * signal.max())) + 1
    return peaks[np.diff(peaks, prepend=-RATE) > RATE // 4]


def task(x: tuple[int, int]) -> tuple:
    raw = record(*x)
    clean = smooth(raw, 9) - smooth(raw, 101)
    intervals = np.diff(find_beats(clean)) * 1000 / RATE
    rmssd = np.sqrt(np.mean(np.diff(intervals) ** 2))
    spectrum = np.abs(np.fft.rfft(clean))
    strongest = np.fft.rfftfreq(clean.size, 1 / RATE)[spectrum.argmax()]
    return (
        intervals.size + 1,
        round(float(60000 / np.median(intervals)), 1),
        round(float(rmssd), 1),
        round(float(strongest), 2),
    )


def inputs(n: int) -> list[tuple[int, int]]:
    return [(seed, 52 + seed % 59) for seed in range(n)]
