"""The public functions and classes, which the top of the package exports."""
