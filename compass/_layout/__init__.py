"""The model to scenes of paths and text. All geometry is here."""
