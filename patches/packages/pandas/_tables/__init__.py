"""Series, Index and DataFrame."""
