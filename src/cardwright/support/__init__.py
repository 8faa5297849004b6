"""What any part may need: limits on time and memory, seeds, checks of arguments, and streams."""
