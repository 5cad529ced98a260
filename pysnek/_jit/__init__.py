"""The compiled tier, which docs/compiled-tier.md describes."""
