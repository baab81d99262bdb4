"""A scene to the bytes of TikZ, SVG, PDF and PNG. No geometry, and no reading of inputs."""
