"""Lets modules such as shutil import `posix`. The functions that a task has are in `os`."""
