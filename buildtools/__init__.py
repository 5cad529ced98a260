"""Builds the extension module, the cubins and the test runners, for setup.py and `python -m buildtools`."""
