"""Turns what the analysis found into C++ source."""
