"""Lets modules such as shutil import `posix`. What a task has of it is in `os`."""
