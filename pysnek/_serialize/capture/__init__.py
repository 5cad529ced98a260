"""Captures functions and inputs, with all that they reach, as steps that patches/_unpacking.py follows."""
