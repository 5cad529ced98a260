"""Diagnose a gearbox bearing from the envelope spectrum of an accelerometer trace."""
import numpy as np

KIND = "numpy"

RATE = 4096
SAMPLES = 2048
TIME = np.arange(SAMPLES) / RATE
FREQS = np.fft.rfftfreq(SAMPLES, d=1 / RATE)
FAULT_ORDERS = {"outer race": 3.57, "inner race": 5.43, "roller": 4.66}


def measure(rng, shaft_hz):
    signal = 0.8 * np.sin(2 * np.pi * shaft_hz * TIME + rng.uniform(0, 2 * np.pi))
    signal += rng.normal(scale=0.3, size=SAMPLES)
    if rng.random() < 0.7:
        order = rng.choice(list(FAULT_ORDERS.values()))
        since_impact = TIME % (1 / (order * shaft_hz))
        ringing = np.exp(-500 * since_impact) * np.sin(2 * np.pi * 1200 * since_impact)
        signal += rng.uniform(0.5, 3.0) * ringing
    return signal


def envelope(signal, low=800, high=1600):
    spectrum = np.fft.rfft(signal)
    spectrum[(FREQS < low) | (FREQS > high)] = 0
    return np.abs(np.fft.ifft(2 * spectrum, n=SAMPLES))


def kurtosis(values):
    squared = (values - values.mean()) ** 2
    return np.mean(squared**2) / squared.mean() ** 2


def task(x):
    seed, rpm = x
    shaft_hz = rpm / 60
    signal = measure(np.random.default_rng(seed), shaft_hz)
    outline = envelope(signal)
    spectrum = np.abs(np.fft.rfft((outline - outline.mean()) * np.hanning(SAMPLES)))
    floor = np.median(spectrum[FREQS < 400])

    scores = {}
    for fault, order in FAULT_ORDERS.items():
        bins = np.searchsorted(FREQS, order * shaft_hz * np.arange(1, 3))
        scores[fault] = np.maximum(spectrum[bins], spectrum[bins - 1]).mean() / floor
    worst = max(scores, key=scores.get)
    verdict = worst if scores[worst] > 3.5 else "healthy"
    return verdict, round(float(scores[worst]), 1), round(float(kurtosis(outline)), 1)


def inputs(n):
    return [(i, 900 + i * 37 % 1000) for i in range(n)]
