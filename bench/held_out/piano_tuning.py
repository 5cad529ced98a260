"""Estimate the pitch and inharmonicity of a struck piano string from a short clip."""
import numpy as np

KIND = "numpy"

RATE = 11025
SAMPLES = 2048
PARTIALS = np.arange(1, 7)


def record(key, rng):
    pitch = 440.0 * 2 ** ((key - 49) / 12 + rng.uniform(-25, 25) / 1200)
    stiffness = rng.uniform(2e-4, 9e-4)
    freqs = pitch * PARTIALS * np.sqrt(1 + stiffness * PARTIALS**2)
    t = np.arange(SAMPLES) / RATE
    waves = np.sin(2 * np.pi * np.outer(freqs, t)) / PARTIALS[:, None]
    return waves.sum(axis=0) * np.exp(-3 * t) + rng.normal(0, 0.02, SAMPLES)


def peak_near(spectrum, freq):
    centre = freq * SAMPLES / RATE
    lo, hi = int(centre * 0.95) - 1, int(centre * 1.05) + 2
    k = lo + np.argmax(spectrum[lo:hi])
    a, b, c = spectrum[k - 1:k + 2]
    return (k + 0.5 * (a - c) / (a - 2 * b + c)) * RATE / SAMPLES


def task(x):
    take, key = x
    clip = record(key, np.random.default_rng(take))
    spectrum = np.log(np.abs(np.fft.rfft(clip * np.hanning(SAMPLES))) + 1e-9)
    nominal = 440.0 * 2 ** ((key - 49) / 12)
    found = np.array([peak_near(spectrum, nominal * p) for p in PARTIALS])
    slope, intercept = np.polyfit(PARTIALS**2, (found / PARTIALS) ** 2, 1)
    cents = 1200 * np.log2(np.sqrt(intercept) / nominal)
    return float(f"{cents:.5g}"), float(f"{slope / intercept:.5g}")


def inputs(n):
    return [(i, 30 + i % 28) for i in range(n)]
