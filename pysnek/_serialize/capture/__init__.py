"""Captures functions and inputs, with all that they reach, as steps that patches/runtime/_unpacking.py follows."""
