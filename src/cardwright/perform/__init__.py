"""One run of a routine: its values, its table, and its steps."""
