"""The operations behind the editor's routes."""
