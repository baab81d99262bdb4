"""Frozen data: definitions, labels, methods, options and results."""
