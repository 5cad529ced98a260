"""Timestamp and Timedelta."""
