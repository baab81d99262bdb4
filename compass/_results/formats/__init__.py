"""One module a format. Each yields observations, and knows nothing of selecting or averaging."""
