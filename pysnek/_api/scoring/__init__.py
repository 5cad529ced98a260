"""score(): runs programs that nobody has read against their tests. The expected answers never leave the host."""
