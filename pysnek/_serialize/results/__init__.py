"""Rebuilds the values, errors and output of tasks as objects of the host."""
