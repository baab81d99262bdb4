"""The metrics of a description as text, JSON, CSV, Markdown or a booktabs table."""
