"""Cards and steps as text for a terminal."""
