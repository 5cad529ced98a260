"""What the forms write C++ with: the values and the state of a segment, its guards, and its ways on."""
