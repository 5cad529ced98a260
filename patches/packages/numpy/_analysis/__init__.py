"""The functions that are written over the array core. numpy/_algorithms.py gathers their names."""
