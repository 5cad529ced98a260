"""Chooses the cases of each instruction, divides the graph into segments, and writes each of those."""
