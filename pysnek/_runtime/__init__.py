"""Runs the tasks of a job on a device, and serves them while they run."""
