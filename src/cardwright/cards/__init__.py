"""Cards, decks and the ways people write them."""
