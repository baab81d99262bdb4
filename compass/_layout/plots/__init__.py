"""The geometry of the plots of scores."""
