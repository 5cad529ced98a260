"""Examines the caller's libraries: what their objects are called, and what the caller has changed in them."""
