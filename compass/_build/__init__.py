"""From inputs to the bytes of outputs: what they depend on, watching, and the latexmk hook's work."""
