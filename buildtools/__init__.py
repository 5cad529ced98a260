"""Builds the core: the extension module, the cubins and the test runners. setup.py and `python -m buildtools` use it."""
