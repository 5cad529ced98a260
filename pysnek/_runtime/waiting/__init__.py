"""Interpreters that wait, for the host or for each other, and those that live on between commands.

core_cu/tasks/visits.h has the lanes' side. None of this is imported until a call needs it.
"""
