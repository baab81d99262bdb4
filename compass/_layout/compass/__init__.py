"""The geometry of the compass and its legend."""
