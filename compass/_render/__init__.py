"""Scenes and tables to bytes. No geometry."""
