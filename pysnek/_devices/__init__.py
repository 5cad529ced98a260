"""The CPU's threads and the GPU, behind one interface."""
