"""Turns Python objects into what tasks can use, and what tasks return into Python objects."""
