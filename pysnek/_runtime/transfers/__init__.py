"""Copies inputs to the device and results back, while other tasks run."""
