"""Descriptions, definitions, labels, citations, the catalogue and filled .tex, read and written.

Nothing here opens a result file.
"""
