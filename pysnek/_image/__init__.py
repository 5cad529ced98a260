"""Builds images: the frozen, read-only heaps that hold the modules and programs that all tasks share."""
