"""The routine language: from text to a checked syntax tree."""
