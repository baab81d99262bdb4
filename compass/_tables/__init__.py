"""One model of a table, what fills it, and one writer for each format."""
