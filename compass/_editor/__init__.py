"""The browser editor. The page holds the description as JSON; everything about it is computed here."""
