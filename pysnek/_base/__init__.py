"""What every layer needs: errors, limits, the origins of modules, and the structs and constants of the core."""
