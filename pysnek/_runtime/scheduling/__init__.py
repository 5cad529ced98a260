"""Decides which device runs which tasks, and when."""
