"""What is known of a program before code is generated: its image, its bytecode, and how it has behaved."""
