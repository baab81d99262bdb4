"""The CLEVA-Compass for continual-learning papers."""

__version__ = "1.0.0"
