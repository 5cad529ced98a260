"""Only `futures` is here."""
