"""The limits that the host's parser of patterns needs. Packages use that parser to inspect a pattern; `re` does not."""

MAXREPEAT, MAXGROUPS = 2**32 - 1, 2**30 - 1
