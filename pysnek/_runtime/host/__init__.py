"""What tasks may use of the host: its functions, streams, folders and arrays."""
