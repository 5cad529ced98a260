"""Records of what a call reaches, which show later whether it has changed, and what it was."""
