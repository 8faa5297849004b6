"""From bytes to rows and from rows to cards, and back again."""
