"""What is in a file that could not be read, and keys that may read it, for `inspect`."""
