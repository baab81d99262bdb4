"""Recovers entries from a filled .tex file, ours or the original tool's. TeX is parsed, never run."""
