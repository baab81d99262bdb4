"""Files to the model: descriptions, definitions, results and the catalogue."""
