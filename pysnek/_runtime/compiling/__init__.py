"""Decides when a job is worth compiling, and gets its code ready while it runs."""
