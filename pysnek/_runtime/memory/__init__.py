"""Device memory that lanes allocate from, and that the host adds to between slices."""
